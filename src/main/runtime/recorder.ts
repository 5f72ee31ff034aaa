// Has a turn's commands compared for undo.
import { phrase, type Phrase } from '@shared/i18n'
import type { Settings } from '@shared/settings'
import type { CommandReport, Commands } from '../api/commands'
import type { Checkpoints, Watch } from '../workspace/checkpoint'

export interface RecorderOptions {
  checkpoints: Checkpoints
  root: string
  turn: number
  signal: AbortSignal
  onStatus(text?: Phrase): void
  onWarning(text: Phrase): void
}

export type Recorder = ReturnType<typeof createRecorder>

const hasEnded = ({ state }: CommandReport): boolean => !['running', 'background', 'waiting'].includes(state.reason)

export function createRecorder({ checkpoints, root, turn, signal, onStatus, onWarning }: RecorderOptions) {
  let prepared: Promise<Phrase | undefined> | undefined
  let hasWarned = false
  let stopShowing: (() => void) | undefined
  let isShowing = false
  /** By command id. */
  const comparisons = new Map<string, { ended: () => boolean; done: Promise<void> }>()

  function showProgress(): void {
    stopShowing ??= checkpoints.onProgress((where, done, total) => {
      if (where !== root) return
      isShowing = done < total
      onStatus(isShowing ? phrase('undo.snapshot', { done, total }) : undefined)
    })
  }

  async function watch(command: string, settings: Settings): Promise<Watch | undefined> {
    const watching = checkpoints.watch({ root, turn, command, settings })
    const stopped = Promise.withResolvers<undefined>()
    const stop = (): void => stopped.resolve(undefined)
    signal.addEventListener('abort', stop)
    const outcome = await Promise.race([watching, stopped.promise]).finally(() =>
      signal.removeEventListener('abort', stop),
    )
    if (!outcome) {
      void watching.then((late) => 'cancel' in late && late.cancel())
      throw signal.reason
    }
    if (!('problem' in outcome)) return outcome
    if (!hasWarned) onWarning(outcome.problem)
    hasWarned = true
  }

  return {
    /** For a command that is proposed and may change files. Gives the reason if it will not be covered. */
    prepare(settings: Settings): Promise<Phrase | undefined> {
      showProgress()
      return (prepared ??= checkpoints.prepare(root, settings))
    },
    record: (commands: Commands, settings: Settings): Commands => ({
      ...commands,
      async evaluate(request, confinement) {
        signal.throwIfAborted()
        const watched = await watch(request.code, settings)
        const report = await commands.evaluate(request, confinement).catch((error: unknown) => {
          watched?.cancel()
          throw error
        })
        await watched?.finish(false)
        return report
      },
      async run(request, confinement) {
        signal.throwIfAborted()
        const watched = await watch(request.command, settings)
        const report = await commands.run(request, confinement).catch((error: unknown) => {
          watched?.cancel()
          throw error
        })
        if (!watched) return report
        if (hasEnded(report) || request.background) await watched.finish(!hasEnded(report))
        else {
          let ended = false
          const done = commands.ended(report.id).then(() => ((ended = true), watched.finish(false)))
          comparisons.set(report.id, { ended: () => ended, done })
        }
        return report
      },
    }),
    /** Waits until the commands that have ended late are compared, so that the turn knows what it has changed. */
    async settle(): Promise<void> {
      for (const [id, { ended, done }] of comparisons) if (ended()) await done.then(() => comparisons.delete(id))
    },
    close(): void {
      stopShowing?.()
      if (isShowing) onStatus()
    },
  }
}
