import './composer.css'
import './footer.css'
import { ArrowUp, CheckCheck, Paperclip, Square, X } from 'lucide-react'
import { useRef, useState, type ClipboardEvent } from 'react'
import { phraseOf } from '@shared/errors'
import { phrase, say, t, type Phrase } from '@shared/i18n'
import { act, useApp } from '../state/app'
import { draftKey, useDrafts } from '../state/drafts'
import { Button, IconButton, singleClick } from '../ui/Button'
import { Callout } from '../ui/Callout'
import { Spinner } from '../ui/Spinner'
import { AskedQuestion } from './AskedQuestion'
import { attachFile, attachPaste, isLongPaste } from './attach'
import { Attachments } from './Attachments'
import { ContextMeter } from './ContextMeter'
import { useFileDrop } from './drop'
import { EffortMenu } from './EffortMenu'
import { focusComposer } from './focus'
import { MessageBox } from './MessageBox'
import { useModelChoice } from './model-choice'
import { ModelMenu } from './ModelMenu'
import { ModeMenu } from './ModeMenu'
import { Queue } from './Queue'
import { sendDraft } from './send'

interface Props {
  projectId: number
  conversationId?: string
  model?: string
}

export function Composer({ projectId, conversationId, model: defaultModel }: Props) {
  const model = useModelChoice({ projectId, conversationId }).model ?? defaultModel
  const key = draftKey(projectId, conversationId)
  const { text = '', attachments = [] } = useDrafts((state) => state.drafts[key]) ?? {}
  const unsaved = useDrafts((state) => state.unsaved)
  const running = useApp((state) => state.transcript?.live !== undefined)
  const asked = useApp((state) => state.transcript?.live?.questions.find((one) => one.question.kind === 'question'))
  const conversation = useApp((state) => state.overview?.conversations.find(({ id }) => id === conversationId))
  const problems = useApp((state) => state.overview?.settingsProblems)
  const picker = useRef<HTMLInputElement>(null)
  const [sending, setSending] = useState(false)
  const [attaching, setAttaching] = useState(0)
  const [failure, setFailure] = useState<{ key: string; model?: string; text?: Phrase }>()
  const isEmpty = text.trim() === '' && attachments.length === 0
  const canSend = !isEmpty && !conversation?.runsElsewhere && !sending && attaching === 0
  // A failure belongs to one conversation and model, and is not repeated when a banner already says it.
  const error = failure?.key === key && failure.model === model ? failure.text : undefined
  const showError = error !== undefined && !problems?.some((problem) => say(problem.text) === say(error))
  const report = (problem?: Phrase) => setFailure({ key, model, text: problem })
  const hovering = useFileDrop((files) => void attach(files))

  async function send() {
    if (!canSend) return
    setSending(true)
    report(undefined)
    report(await sendDraft({ projectId, conversationId, running }))
    setSending(false)
  }

  async function attach(files: File[]) {
    setAttaching((count) => count + 1)
    report(undefined)
    focusComposer()
    for (const file of files) {
      const problem = await attachFile(projectId, key, file).catch(phraseOf)
      if (problem) report(problem)
    }
    setAttaching((count) => count - 1)
  }

  function onPaste(event: ClipboardEvent) {
    const pasted = event.clipboardData.getData('text/plain')
    // Office programs add a picture of the text that was copied.
    const files = [...event.clipboardData.files].filter((file) => !pasted || window.outrigger.pathOf(file))
    if (files.length > 0) void attach(files)
    else if (isLongPaste(pasted)) report(attachPaste(key, pasted))
    else return
    event.preventDefault()
  }

  const thenFocus = (action: () => void) =>
    singleClick(() => {
      action()
      focusComposer()
    })

  return (
    <>
      <div aria-live="polite">
        {asked?.question.kind === 'question' && (
          <AskedQuestion key={asked.id} questionId={asked.id} question={asked.question} />
        )}
        {conversationId && <Queue conversationId={conversationId} />}
      </div>
      {unsaved && <Callout level="warning" text={phrase('composer.unsaved')} />}
      {showError && (
        <Callout level="error" text={error}>
          <IconButton icon={X} label={t('ui.dismiss')} onClick={() => report(undefined)} />
        </Callout>
      )}
      <div className="composer">
        {hovering && <p className="composer-drop">{t('composer.drop')}</p>}
        {attachments.length > 0 && <Attachments key={key} draftKey={key} attachments={attachments} />}
        <MessageBox
          projectId={projectId}
          draftKey={key}
          text={text}
          placeholder={t(running ? 'composer.hint.steer' : conversationId ? 'composer.hint.reply' : 'composer.hint')}
          onSend={() => void send()}
          onPaste={onPaste}
        />
        <div className="composer-tools">
          <input
            ref={picker}
            type="file"
            multiple
            hidden
            onChange={({ target }) => {
              void attach([...(target.files ?? [])])
              // So that the same file can be picked again.
              target.value = ''
            }}
          />
          <IconButton icon={Paperclip} label={t('composer.attach')} onClick={() => picker.current?.click()} />
          <ModeMenu draftKey={key} running={running} />
          <ModelMenu target={{ projectId, conversationId }} defaultModel={defaultModel} />
          {model && <EffortMenu target={{ projectId, conversationId }} />}
          {conversation?.acceptsEdits && (
            <button
              type="button"
              className="composer-accepting small"
              aria-label={t('composer.acceptsEdits.off')}
              title={t('composer.acceptsEdits.hint')}
              onClick={thenFocus(() =>
                act('conversation.update', { conversationId: conversation.id, acceptsEdits: false }),
              )}
            >
              <CheckCheck aria-hidden />
              <span className="clip">{t('composer.acceptsEdits')}</span>
              <X aria-hidden />
            </button>
          )}
          <span className="grow" />
          {attaching > 0 && <Spinner label={t('composer.attaching')} />}
          <ContextMeter idle={!running && !conversation?.runsElsewhere} />
          {running && conversationId && (
            <Button onClick={thenFocus(() => act('turn.stop', { conversationId }))}>
              <Square aria-hidden className="stop-icon" />
              {t('ui.stop')}
            </Button>
          )}
          <IconButton
            look="primary"
            icon={ArrowUp}
            label={t('ui.send')}
            disabled={!canSend}
            onClick={thenFocus(() => void send())}
          />
        </div>
      </div>
    </>
  )
}
