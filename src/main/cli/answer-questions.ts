import type { LiveEvent } from '@shared/live'
import type { Answer, Ask } from '@shared/questions'
import type { ConversationManager } from '../conversation/manager'

/**
 * For a front end that puts each question to its user with one function. Returns a listener for a turn's events, which
 * answers each new question with `ask`, and aborts the asking when the question is withdrawn.
 */
export function answerQuestions(turns: Pick<ConversationManager, 'answer'>, ask: Ask): (event: LiveEvent) => void {
  const asking = new Map<string, AbortController>()
  return (event) => {
    if (event.type !== 'questions') return
    for (const [id, controller] of asking)
      if (!event.questions.some((open) => open.id === id) && asking.delete(id)) controller.abort()
    for (const { id, question } of event.questions.filter((open) => !asking.has(open.id))) {
      const controller = new AbortController()
      asking.set(id, controller)
      void ask(question, controller.signal)
        .catch((): Answer => ({ allow: false }))
        .then((answer) => turns.answer(id, answer))
    }
  }
}
