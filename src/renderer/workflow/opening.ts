// Opens the Plan pane on the document that a turn has written.
import type { Entry } from '@shared/conversation'
import { useApp } from '../state/app'
import { useLayout } from '../state/layout'

const documentPath = /^\.outrigger\/(designs|plans|reviews)\/[^/]+\.md$/

const pathsWrittenBy = (entry: Entry): string[] =>
  entry.type === 'result' && entry.status === 'ok' && entry.view?.kind === 'diff'
    ? entry.view.files.flatMap(({ path, after }) => (after.kind === 'file' ? [path] : []))
    : []

window.outrigger.listen((push) => {
  const { transcript } = useApp.getState()
  if (push.type !== 'turn' || push.event.type !== 'turn_end' || push.conversationId !== transcript?.conversationId)
    return
  const { entries } = transcript
  const path = entries
    .filter(({ turn }) => turn === entries.at(-1)?.turn)
    .flatMap(pathsWrittenBy)
    .findLast((written) => documentPath.test(written))
  // Never from under the user's fingers.
  const isTyping = document.activeElement?.matches('.pane textarea')
  if (path && !isTyping) useLayout.setState({ side: { kind: 'plan', path } })
})
