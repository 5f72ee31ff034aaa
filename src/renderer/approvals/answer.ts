import type { Answer } from '@shared/questions'
import { focusComposer } from '../composer/focus'
import { request } from '../state/app'
import { forgetUnsaved } from '../state/unsaved'

export function answerQuestion(questionId: string, answer: Answer): void {
  void request('question.answer', { questionId, answer }).then(({ ok }) => ok && forgetUnsaved(questionId))
  focusComposer()
}
