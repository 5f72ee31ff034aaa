import './composer.css'
import { ArrowUp, Cpu, Square, X } from 'lucide-react'
import { useState, type KeyboardEvent } from 'react'
import { say, t, type Phrase } from '@shared/i18n'
import { act, useApp } from '../state/app'
import { draftKey, setDraft, settleDraft, useDrafts } from '../state/drafts'
import { setSettingsOpen } from '../state/layout'
import { Button, IconButton, singleClick } from '../ui/Button'
import { Callout } from '../ui/Callout'
import { composerId, focusComposer } from './focus'

export function Composer({
  projectId,
  conversationId,
  model,
}: {
  projectId: number
  conversationId?: string
  model?: string
}) {
  const key = draftKey(projectId, conversationId)
  const draft = useDrafts((state) => state.drafts[key] ?? '')
  const running = useApp((state) => state.transcript?.live !== undefined)
  const runsElsewhere = useApp(
    (state) => state.overview?.conversations.find(({ id }) => id === conversationId)?.runsElsewhere,
  )
  const problems = useApp((state) => state.overview?.settingsProblems)
  const [sending, setSending] = useState(false)
  const [failure, setFailure] = useState<{ key: string; model?: string; text: Phrase }>()
  const canSend = draft.trim() !== '' && !running && !runsElsewhere && !sending
  // A failure belongs to one conversation and model, and is not repeated when a banner already says it.
  const error = failure?.key === key && failure.model === model ? failure.text : undefined
  const showError = error !== undefined && !problems?.some(({ text }) => say(text) === say(error))

  async function send() {
    if (!canSend) return
    setSending(true)
    setFailure(undefined)
    const outcome = await window.outrigger.request('turn.start', { projectId, conversationId, text: draft.trim() })
    setSending(false)
    // The draft goes only once the message is stored, so no failure can lose it.
    if (outcome.ok) settleDraft(key, draft, outcome.value.conversationId)
    else setFailure({ key, model, text: outcome.error })
  }

  function onKeyDown(event: KeyboardEvent) {
    // An input method uses Enter to confirm its text.
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
    event.preventDefault()
    void send()
  }

  function stop() {
    if (conversationId) act('turn.stop', { conversationId })
    focusComposer()
  }

  return (
    <>
      {showError && (
        <Callout level="error" text={error}>
          <IconButton icon={X} label={t('ui.dismiss')} onClick={() => setFailure(undefined)} />
        </Callout>
      )}
      <div className="composer">
        <textarea
          id={composerId}
          autoFocus
          aria-label={t('ui.message')}
          placeholder={t(running ? 'ui.message.running' : conversationId ? 'ui.message.reply' : 'ui.message.first')}
          value={draft}
          onChange={(event) => setDraft(key, event.target.value)}
          onKeyDown={onKeyDown}
        />
        <div className="cluster">
          <Button
            look="quiet"
            className="composer-model small"
            title={t('ui.changeModel')}
            onClick={() => setSettingsOpen(true)}
          >
            <Cpu aria-hidden />
            <span className="clip">{model ?? t('ui.noModel')}</span>
          </Button>
          {running ? (
            <Button key="stop" onClick={singleClick(stop)}>
              <Square aria-hidden className="stop-icon" />
              {t('ui.stop')}
            </Button>
          ) : (
            <IconButton
              look="primary"
              icon={ArrowUp}
              label={t('ui.send')}
              disabled={!canSend}
              onClick={singleClick(() => {
                void send()
                focusComposer()
              })}
            />
          )}
        </div>
      </div>
    </>
  )
}
