import type { Answer } from '@shared/questions'
import { focusComposer } from '../conversation/focus'
import { act } from '../state/app'

export function answerQuestion(questionId: string, answer: Answer): void {
  act('question.answer', { questionId, answer })
  focusComposer()
}
