import './composer.css'
import './footer.css'
import {
  ArrowUp,
  CheckCheck,
  Code,
  CornerDownRight,
  DraftingCompass,
  ListChecks,
  MessageCircleQuestion,
  Paperclip,
  ScanSearch,
  Square,
  Undo2,
  X,
} from 'lucide-react'
import { useEffect, useEffectEvent, useRef, useState, type ClipboardEvent } from 'react'
import { phraseOf } from '@shared/errors'
import { phrase, say, t, type Phrase } from '@shared/i18n'
import { modes } from '@shared/workflow'
import { CheckMenu } from '../checks/CheckMenu'
import { PlaceMenu } from '../drafts/PlaceMenu'
import { withShortcut } from '../shell/keys'
import { act, useApp } from '../state/app'
import { chooseMode, useMode } from '../state/mode'
import { unsentKey, useUnsent } from '../state/unsent'
import { Button, IconButton, singleClick } from '../ui/Button'
import { Callout } from '../ui/Callout'
import { focusComposer } from '../ui/focus'
import { Spinner } from '../ui/Spinner'
import { AskedQuestion } from './AskedQuestion'
import { attachFile, attachPaste, isLongPaste } from './attach'
import { Attachments } from './Attachments'
import { ContextMeter } from './ContextMeter'
import { EditorChip, ExtensionOffer, useEditorContext } from './EditorLink'
import { EffortMenu } from './EffortMenu'
import { FooterMenu, FooterOption } from './FooterMenu'
import { MessageBox } from './MessageBox'
import { useModelChoice } from './model-choice'
import { ModelMenu } from './ModelMenu'
import { sendUnsent } from './send'
import { takeBack } from './steering'

/** Takes files dropped anywhere in the window, which would otherwise open them. Returns true during a drag. */
function useFileDrop(onFiles: (files: File[]) => void): boolean {
  const [hovering, setHovering] = useState(false)
  const onDrag = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return
    event.preventDefault()
    setHovering(event.type === 'dragover' || (event.type === 'dragleave' && event.relatedTarget !== null))
    if (event.type === 'drop') onFiles([...event.dataTransfer.files])
  })
  useEffect(() => {
    const listening = new AbortController()
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      window.addEventListener(type, (event) => onDrag(event), { capture: true, signal: listening.signal })
    }
    return () => listening.abort()
  }, [])
  return hovering
}

const modeIcons = {
  code: Code,
  ask: MessageCircleQuestion,
  design: DraftingCompass,
  plan: ListChecks,
  review: ScanSearch,
}

function ModeMenu({ unsentKey, running }: { unsentKey: string; running: boolean }) {
  const mode = useMode(unsentKey)
  const Icon = modeIcons[mode]
  return (
    <FooterMenu
      label={t('modeMenu.label', { mode: t(`mode.${mode}`) })}
      face={
        <>
          <Icon aria-hidden />
          <span className={mode === 'code' ? 'footer-extra' : undefined}>{t(`mode.${mode}`)}</span>
        </>
      }
      value={mode}
      onChoose={(chosen) => chooseMode(unsentKey, chosen)}
    >
      {modes.map((one) => (
        <FooterOption key={one} value={one} text={t(`mode.${one}`)} hint={t(`modeMenu.${one}`)} disabled={running} />
      ))}
      <p className="footer-heading muted small">
        {running ? t('modeMenu.running') : withShortcut(t('do.nextMode'), 'nextMode')}
      </p>
    </FooterMenu>
  )
}

/** The steering messages that the model has not been given yet. */
function Queue({ conversationId }: { conversationId: string }) {
  const queued = useApp((state) => state.transcript?.live?.queued)
  if (!queued?.length) return null
  return (
    <section className="composer-queue" aria-label={t('composer.queue')}>
      <p className="muted small">{t('composer.queue')}</p>
      <ul className="plain-list">
        {queued.map((message) => (
          <li key={message.id} className="cluster">
            <CornerDownRight aria-hidden className="muted" />
            <span id={`queued-${message.id}`} className="grow clip" title={message.text}>
              {message.text || message.attachments?.map(({ name }) => name).join(', ')}
            </span>
            {Boolean(message.attachments?.length) && (
              <span className="muted small">
                {t('composer.attachments.count', { count: message.attachments?.length ?? 0 })}
              </span>
            )}
            <Button
              look="quiet"
              className="small"
              aria-describedby={`queued-${message.id}`}
              onClick={singleClick(() => {
                void takeBack(conversationId, message)
                focusComposer()
              })}
            >
              <Undo2 aria-hidden />
              {t('composer.takeBack')}
            </Button>
          </li>
        ))}
      </ul>
    </section>
  )
}

interface Props {
  projectId: number
  conversationId?: string
  model?: string
}

export function Composer({ projectId, conversationId, model: defaultModel }: Props) {
  const model = useModelChoice({ projectId, conversationId }).model ?? defaultModel
  const key = unsentKey(projectId, conversationId)
  const { text = '', attachments = [] } = useUnsent((state) => state.byKey[key]) ?? {}
  const context = useEditorContext(projectId, attachments)
  const unsaved = useUnsent((state) => state.unsaved)
  const running = useApp((state) => state.transcript?.live !== undefined)
  const asked = useApp((state) => state.transcript?.live?.questions.find((one) => one.question.kind === 'question'))
  const conversation = useApp((state) => state.overview?.conversations.find(({ id }) => id === conversationId))
  const problems = useApp((state) => state.overview?.settingsProblems)
  const picker = useRef<HTMLInputElement>(null)
  const [sending, setSending] = useState(false)
  const [attaching, setAttaching] = useState(0)
  const [failure, setFailure] = useState<{ key: string; model?: string; text?: Phrase }>()
  const isEmpty = text.trim() === '' && attachments.length === 0
  const canSend = !isEmpty && !conversation?.runsElsewhere && !conversation?.isChecking && !sending && attaching === 0
  // A failure belongs to one conversation and model, and is not repeated when a banner already says it.
  const error = failure?.key === key && failure.model === model ? failure.text : undefined
  const showError = error !== undefined && !problems?.some((problem) => say(problem.text) === say(error))
  const report = (problem?: Phrase) => setFailure({ key, model, text: problem })
  const hovering = useFileDrop((files) => void attach(files))

  async function send() {
    if (!canSend) return
    setSending(true)
    report(undefined)
    report(await sendUnsent({ projectId, conversationId, running, context }))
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
      {!conversationId && <ExtensionOffer />}
      {unsaved && <Callout level="warning" text={phrase('composer.unsaved')} />}
      {showError && (
        <Callout level="error" text={error}>
          <IconButton icon={X} label={t('ui.dismiss')} onClick={() => report(undefined)} />
        </Callout>
      )}
      <div className="composer">
        {hovering && <p className="composer-drop">{t('composer.drop')}</p>}
        {context && <EditorChip context={context} />}
        {attachments.length > 0 && <Attachments key={key} unsentKey={key} attachments={attachments} />}
        <MessageBox
          projectId={projectId}
          unsentKey={key}
          text={text}
          placeholder={t(
            running && !conversation?.isChecking
              ? 'composer.hint.steer'
              : conversationId
                ? 'composer.hint.reply'
                : 'composer.hint',
          )}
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
              // The field is reset so that the same file can be picked again.
              target.value = ''
            }}
          />
          <IconButton icon={Paperclip} label={t('composer.attach')} onClick={() => picker.current?.click()} />
          {!conversationId && <PlaceMenu projectId={projectId} />}
          <ModeMenu unsentKey={key} running={running} />
          <CheckMenu projectId={projectId} conversation={conversation} />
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
              <span className="clip footer-accepting">{t('composer.acceptsEdits')}</span>
              <X aria-hidden />
            </button>
          )}
          <span className="grow" />
          {attaching > 0 && <Spinner label={t('composer.attaching')} />}
          <ContextMeter idle={!running && !conversation?.runsElsewhere} />
          {running && conversationId && (
            <Button
              aria-label={t('ui.stop')}
              title={t('composer.stop')}
              onClick={thenFocus(() => act('turn.stop', { conversationId }))}
            >
              <Square aria-hidden className="stop-icon" />
              <span>{t('ui.stop')}</span>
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
