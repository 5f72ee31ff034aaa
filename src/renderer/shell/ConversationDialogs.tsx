import './conversation-dialogs.css'
import { useId, useState, type SyntheticEvent } from 'react'
import type { Conversation } from '@shared/conversation'
import { t } from '@shared/i18n'
import { useOverlays } from '../state/layout'
import { chooseMode } from '../state/mode'
import { useRequest } from '../state/requests'
import { changeUnsent } from '../state/unsent'
import { Button } from '../ui/Button'
import { Failure } from '../ui/Callout'
import { Modal } from '../ui/frames'
import { titleOf } from './conversations'

const close = () => useOverlays.setState({ renaming: undefined, deleting: undefined })

/** The dialog stays, with the error, unless the request works. */
const submits = (request: () => Promise<boolean>) => async (event: SyntheticEvent) => {
  event.preventDefault()
  if (await request()) close()
}

function Rename({ conversation }: { conversation: Conversation }) {
  const id = useId()
  const [title, setTitle] = useState(conversation.title)
  const { error, request } = useRequest()
  return (
    <Modal className="small-dialog" title={t('list.rename.title')} onClose={close}>
      <form
        className="stack"
        onSubmit={submits(() => request('conversation.update', { conversationId: conversation.id, title }))}
      >
        <div className="field">
          <label htmlFor={id}>{t('list.rename.field')}</label>
          <input
            id={id}
            className="input"
            autoFocus
            maxLength={200}
            value={title}
            onFocus={({ target }) => target.select()}
            onChange={({ target }) => setTitle(target.value)}
          />
        </div>
        <Failure error={error} />
        <div className="cluster">
          <Button onClick={close}>{t('list.cancel')}</Button>
          <Button look="primary" type="submit" disabled={title.trim() === ''}>
            {t('list.rename.confirm')}
          </Button>
        </div>
      </form>
    </Modal>
  )
}

function Delete({ conversation }: { conversation: Conversation }) {
  const { error, request } = useRequest()
  async function remove(): Promise<boolean> {
    if (!(await request('conversation.delete', { conversationId: conversation.id }))) return false
    changeUnsent(conversation.id, { text: '', attachments: [], steered: [] })
    chooseMode(conversation.id)
    return true
  }
  return (
    <Modal className="small-dialog" title={t('list.delete.title')} onClose={close}>
      <form className="stack" onSubmit={submits(remove)}>
        <p>{t('list.delete.text', { title: titleOf(conversation) })}</p>
        <Failure error={error} />
        <div className="cluster">
          <Button autoFocus onClick={close}>
            {t('list.cancel')}
          </Button>
          <Button className="danger" type="submit">
            {t('list.delete.confirm')}
          </Button>
        </div>
      </form>
    </Modal>
  )
}

export function ConversationDialogs() {
  const { renaming, deleting } = useOverlays()
  if (renaming) return <Rename conversation={renaming} />
  return deleting && <Delete conversation={deleting} />
}
