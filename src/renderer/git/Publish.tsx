// What follows a commit: the offer to push it, and to open a pull request. Nothing leaves the machine without a click.
import { useEffect, useState } from 'react'
import type { Committed, PushTarget } from '@shared/git'
import { phrase, t, type Phrase } from '@shared/i18n'
import type { Outcome } from '@shared/ipc'
import { useUnsaved } from '../state/unsaved'
import { Button, singleClick } from '../ui/Button'
import { Callout, Failure } from '../ui/Callout'
import { listPaths } from '../ui/format'
import { Spinner } from '../ui/Spinner'
import { useDraftedText } from './drafted-text'

/** Runs one request at a time, and keeps its answer. */
function useAction<Value>() {
  const [state, setState] = useState<{ isRunning?: boolean; error?: Phrase; done?: { value: Value } }>({})
  async function run(request: Promise<Outcome<Value>>): Promise<Value | undefined> {
    setState({ isRunning: true })
    const outcome = await request
    setState(outcome.ok ? { done: outcome } : { error: outcome.error })
    return outcome.ok ? outcome.value : undefined
  }
  return { ...state, run }
}

function PullRequest({ conversationId, branch, base }: { conversationId: string; branch: string; base: string }) {
  const drafted = useDraftedText(() => window.outrigger.request('commit.draftPullRequest', { conversationId, branch }))
  const [firstLine = '', ...rest] = drafted.text.split('\n')
  const [typed, setTyped] = useUnsaved<{ title?: string; description?: string }>(
    `request-${conversationId}:${branch}`,
    {},
  )
  const title = typed.title ?? firstLine.replace(/^#+\s*/, '')
  const description = typed.description ?? rest.join('\n').trim()
  const { isRunning, error, done, run } = useAction<{ url: string; isCreated: boolean }>()

  async function open(): Promise<void> {
    const opened = await run(
      window.outrigger.request('commit.openPullRequest', { conversationId, branch, title, description }),
    )
    if (opened && !opened.isCreated) window.open(opened.url)
  }

  if (done) {
    return (
      <Callout level="info" text={phrase(done.value.isCreated ? 'publish.created' : 'publish.form')}>
        <Button autoFocus onClick={() => window.open(done.value.url)}>
          {t('publish.view')}
        </Button>
      </Callout>
    )
  }
  return (
    <>
      <h3>{t('publish.heading', { branch, base })}</h3>
      <input
        className="input"
        aria-label={t('publish.title')}
        placeholder={t(drafted.isDrafting ? 'commit.drafting' : 'publish.title')}
        autoFocus
        value={title}
        onChange={({ target }) => setTyped((known) => ({ ...known, title: target.value }))}
      />
      <textarea
        className="input"
        aria-label={t('publish.description')}
        placeholder={t('publish.description')}
        value={description}
        onChange={({ target }) => setTyped((known) => ({ ...known, description: target.value }))}
      />
      <Failure error={error ?? drafted.error} />
      <div className="cluster git-buttons">
        {isRunning && <Spinner />}
        <Button look="primary" disabled={isRunning || !title.trim()} onClick={singleClick(() => void open())}>
          {t('publish.confirm')}
        </Button>
      </div>
    </>
  )
}

/** Where the branch would be pushed. The value is undefined without a branch or a remote. */
function usePushTarget(conversationId: string, branch?: string) {
  const [answer, setAnswer] = useState<Outcome<PushTarget | undefined>>()
  useEffect(() => {
    if (branch) void window.outrigger.request('commit.pushTarget', { conversationId, branch }).then(setAnswer)
  }, [conversationId, branch])
  return answer
}

interface Props {
  conversationId: string
  made: Committed
  onClose: () => void
}

export function Publish({ conversationId, made: { id, branch, changedByHook }, onClose }: Props) {
  const found = usePushTarget(conversationId, branch)
  const target = found?.ok ? found.value : undefined
  const [wantsRequest, setWantsRequest] = useState(false)
  const { isRunning, error, done, run } = useAction<void>()
  return (
    <div className="stack git-form">
      <p role="status">
        {t(branch ? 'git.committed.on' : 'git.committed', { id, branch: branch ?? '' })}{' '}
        {done && branch && target && t('publish.pushed', { branch, remote: target.remote })}
        {found?.ok && !target && t('publish.noRemote')}
      </p>
      {changedByHook.length > 0 && (
        <Callout level="warning" text={phrase('git.changedByHook', { paths: listPaths(changedByHook) })} />
      )}
      {wantsRequest && branch && target?.base ? (
        <PullRequest conversationId={conversationId} branch={branch} base={target.base} />
      ) : (
        <>
          <Failure error={found?.ok === false ? found.error : error} />
          <div className="cluster git-buttons">
            {isRunning && <Spinner />}
            {/* The focus rests here, so that a key which was meant for the commit pushes nothing. */}
            <Button look="quiet" autoFocus onClick={onClose}>
              {t('commit.done')}
            </Button>
            {branch && target && !done && (
              <Button
                look={target.base ? undefined : 'primary'}
                disabled={isRunning}
                onClick={singleClick(
                  () => void run(window.outrigger.request('commit.push', { conversationId, branch })),
                )}
              >
                <span className="clip">{t('publish.push', { remote: target.remote })}</span>
              </Button>
            )}
            {target?.base && (
              <Button look="primary" disabled={isRunning} onClick={singleClick(() => setWantsRequest(true))}>
                {t('publish.start')}
              </Button>
            )}
          </div>
        </>
      )}
    </div>
  )
}
