// Compares a project before and after a command, into the journal.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import pLimit from 'p-limit'
import { attempt } from '@shared/errors'
import { phrase } from '@shared/i18n'
import type { Settings } from '@shared/settings'
import { briefCommand, type Doubt } from '@shared/undo'
import type { Targets } from '../../policy/shell/targets'
import { addToCounter, setCounter } from '../../store/database'
import type { Save } from '../../workspace/editors/saves'
import { listPaths, showPath } from '../../workspace/paths'
import type { Storage } from '../../workspace/storage'
import { createThread } from '../../base/thread'
import { changesOfTurn, dropCommit } from '../../workspace/write/journal'
import type { Change, ChangeSet } from '../../api/files'
import { netChanges } from '../../workspace/write/merge'
import { hashOf, type Blobs } from '../../workspace/write/blobs'
import { isOpaque, sameContent, sameState } from '../../workspace/write/state'
import { dropRemadeOutput } from './build-output'
import { createFirstSnapshots } from './first'
import type { LateWrite } from './overlap'
import { problemOf } from './snapshot'
import type { RepositoryChange } from './repository'
import {
  beginCommand,
  claimAbandonedCommands,
  finishCommand,
  journalledDuring,
  type CommandOutcome,
  type OpenCommand,
} from './rows'
import { comparedSince, dropSpentSaves, journalSave, replaceSteps, stepOf, withKnownStarts } from './saves'
import type { WatchStart, Listener, CoverageForecast, Scanner, ScanRequest } from './scanner'
import scannerFile from './scanner?modulePath'
import { isKept, KEPT, STORED_BYTES } from './store'

/** A row lists no more paths of one kind than this, beside its changes. */
const STORED_PATHS = 5000

export const storeLimitOf = ({ undo }: Settings): number => undo.storeMegabytes * 1024 * 1024

export interface WatchRequest {
  root: string
  settings: Settings
  targets: Targets
}

export interface CommandEnd {
  doubt?: Doubt
  /** The command has not ended. */
  goesOn?: boolean
  /** What a check writes beside the sources, such as coverage, is not journalled, so that it never holds up an undo. */
  isCheck?: boolean
}

/** A command that is being watched. Exactly one of `finish` and `cancel` ends that. */
export interface Watch {
  /** Notes that the command has ended. If this gives true, only what writes files needs to wait for `finish`. */
  markEnd(): Promise<boolean>
  /** Never rejects: a failure is noted in the journal. Gives the size of the removed files that are now kept, and where. */
  finish(ending: CommandEnd): Promise<{ keptBytes: number; keptIn: string }>
  cancel(): void
}

export type Checkpoints = ReturnType<typeof createCheckpoints>

const scanRequestOf = ({ root, settings, targets }: WatchRequest): ScanRequest => ({
  root,
  targets,
  maxBytes: storeLimitOf(settings),
})

const changedRefs = ({ before, after }: RepositoryChange): boolean =>
  (['commit', 'branch', 'stashes', 'refsVersion'] as const).some((key) => String(before?.[key]) !== String(after[key]))

/** The stretches of `found` that `commits` to the same path do not explain. */
function gapsOf(found: Change, commits: Change[]): Change[] {
  // The journal is read generously: its first steps may have landed before the first scan, its last after the second.
  const rest = commits.slice(commits.findLastIndex(({ after }) => sameContent(after, found.before)) + 1)
  const late = rest.findIndex(({ before }) => sameContent(before, found.after))
  const between = late < 0 ? rest : rest.slice(0, late)
  const starts = [found.before, ...between.map(({ after }) => after)]
  const ends = [...between.map(({ before }) => before), found.after]
  return starts.map((before, index) => ({ path: found.path, before, after: ends[index] ?? before }))
}

/** Takes out of a scan's findings the commits that were journalled while the command ran. */
async function subtractCommits(
  blobs: Blobs,
  found: ChangeSet,
  commits: Change[],
  encoding: string,
): Promise<ChangeSet> {
  const byPath = Map.groupBy(
    commits.filter((commit) => !isOpaque(commit)),
    ({ path }) => path,
  )
  const own: ChangeSet = []
  for (const change of found) {
    const others = isOpaque(change) ? undefined : byPath.get(change.path)
    own.push(
      ...(others
        ? await netChanges(blobs, gapsOf(change, withKnownStarts(change.before, others)), encoding)
        : [change]),
    )
  }
  return own
}

/** Where nothing says what the command had left, the file stays as it was saved. */
function withoutLateWrites(changes: ChangeSet, late: LateWrite[]): ChangeSet {
  const byPath = new Map(late.map((write) => [write.path, write]))
  return changes.flatMap((change) => {
    const write = byPath.get(change.path)
    if (!write) return change
    const { atEnd } = write
    if (!atEnd || sameState(change.before, atEnd)) return []
    return { ...change, after: atEnd, movedFrom: atEnd.kind === 'absent' ? undefined : change.movedFrom }
  })
}

/** `commandsEnded` settles once what dead processes left running has been ended. */
export function createCheckpoints({ home, db, blobs }: Storage, commandsEnded: Promise<unknown>) {
  const progressListeners = new Set<Listener['progress']>()
  const listener: Listener = { progress: (...args) => progressListeners.forEach((tell) => tell(...args)) }
  const thread = createThread<Scanner>(scannerFile, home, listener)
  const finishListeners = new Set<() => void>()
  const open = new Set<Promise<unknown>>()
  const recoveryQueue = pLimit(1)
  const sweepQueue = pLimit(1)
  let firstGrowth = 0
  const firstListener = { ...listener, stored: (bytes: number) => void (firstGrowth += bytes) }
  const first = createFirstSnapshots(home, blobs.folder, firstListener, () => sweepQueue(() => {}))
  /** The command that was compared last, and the id of its outcome, if the journal got no other row in between. */
  let lastAlone: { id: number; outcome: number } | undefined

  /** Registers work that `close` must wait for. */
  function track(work: Promise<unknown>): void {
    const over: Promise<unknown> = Promise.allSettled([work]).then(() => open.delete(over))
    open.add(over)
  }

  async function outcomeOf(row: OpenCommand, ending: CommandEnd, encoding: string): Promise<CommandOutcome> {
    const { doubt, goesOn, isCheck } = ending
    const command = briefCommand(row.command)
    const { root, problem, repositories, traits, ...found } = await thread.use().end(row.id, isCheck)
    const leftOut = new Set(found.byproducts)
    // A file that the turn has changed before is followed to its end, or undo would take it for somebody else's.
    if (leftOut.size > 0) for (const { path } of changesOfTurn(db, row.turn)) leftOut.delete(path)
    const { commits, overlapped } = journalledDuring(db, row, root)
    const committed = new Set(commits.map(({ path }) => path))
    const late = found.late.filter(({ path }) => !committed.has(path))
    const changes = withoutLateWrites(found.changes, late).filter(({ path }) => !leftOut.has(path))
    const own = (paths: string[]): string[] =>
      paths.filter((path) => !committed.has(path) && !leftOut.has(path)).slice(0, STORED_PATHS)
    const uncovered = own([...found.uncovered, ...late.flatMap(({ path, atEnd }) => (atEnd ? [] : path))])
    const moved = repositories.filter(changedRefs).map(({ folder }) => showPath(root, join(folder, '.git')))
    const notes = [
      ...(problem ? [phrase('undo.uncovered.command', { command }), problem] : []),
      ...(uncovered.length > 0 ? [phrase('undo.uncovered.paths', { command, paths: listPaths(root, uncovered) })] : []),
      ...(traits.includes('writesIndex') ? [phrase('undo.uncovered.index', { command })] : []),
      ...moved.map((path) => phrase('undo.uncovered.refs', { command, path })),
    ]
    return {
      changes: await subtractCommits(blobs, changes, commits, encoding),
      notes: goesOn ? [...notes, phrase('undo.uncovered.afterTurn', { command })] : notes,
      isUncovered: notes.length > 0 || doubt === 'crash',
      facts: {
        doubt: doubt ?? (overlapped ? 'overlap' : undefined),
        uncovered,
        lost: own(found.lost),
        lostSizes: found.lostSizes.slice(0, STORED_PATHS),
        isSelfContained: traits.includes('selfContained'),
        arrivals: found.arrivals,
        copied: found.copied.slice(0, STORED_PATHS),
        overwritten: found.overwritten.slice(0, STORED_PATHS),
        repositories,
      },
    }
  }

  async function finish(row: OpenCommand, ending: CommandEnd, encoding: string): ReturnType<Watch['finish']> {
    const outcome = await outcomeOf(row, ending, encoding).catch((): CommandOutcome => ({
      changes: [],
      notes: [phrase('undo.uncovered.command', { command: briefCommand(row.command) })],
      isUncovered: true,
    }))
    db.release(() => {
      const id = finishCommand(db, row.id, outcome)
      lastAlone = row.mark === row.id && id === row.id + 1 ? { id: row.id, outcome: id } : undefined
    })
    const remade = attempt(() => dropRemadeOutput(db, blobs, row.turn)) ?? []
    if (remade.length > 0) track(thread.use().dropKept(remade))
    for (const tell of finishListeners) tell()
    // After a failure nothing says which of the kept files are needed, so all stay until they expire.
    const needed = outcome.facts && outcome.changes.map(({ before }) => before).filter(isKept)
    const neededPaths = needed?.map(({ unread }) => unread.keptAt)
    track(thread.use().release(row.id, neededPaths))
    const keptBytes = (needed ?? []).reduce((sum, { size }) => sum + size, 0)
    return { keptBytes, keptIn: join(blobs.folder, KEPT, String(row.id)) }
  }

  /** Compares the commands that a crash cut off. */
  async function recover(): Promise<void> {
    const rows = claimAbandonedCommands(db)
    // A caller that has claimed nothing still waits here for the comparisons that an earlier caller began.
    const recovered = recoveryQueue(async () => {
      if (rows.length > 0) await commandsEnded
      for (const row of rows) await finish(row, { doubt: 'crash' }, 'auto')
    })
    track(recovered)
    await recovered
  }

  /** Takes a save out of the commands that were compared before its report came. */
  async function subtractLateSave(save: Save): Promise<void> {
    const hash = hashOf(save.after)
    for (const row of comparedSince(db, save)) {
      const steps = JSON.parse(row.steps) as Change[]
      if (!steps.some(({ path, after }) => path === save.path && after.kind === 'file' && after.hash === hash)) continue
      replaceSteps(db, row, await subtractCommits(blobs, steps, [stepOf(blobs, save)], 'auto'))
      for (const tell of finishListeners) tell()
    }
  }

  /**
   * Gives no watch if the command must not run, because what it would destroy cannot be kept and `mayLose` is not set.
   * With `followsCommand`, the turn has done nothing since its last command that could change a file. Whatever was saved
   * before `askedAt` is in the snapshot.
   */
  async function watch(
    request: WatchRequest & {
      turn: number
      command: string
      mayLose: boolean
      followsCommand: boolean
      askedAt: number
    },
  ): Promise<WatchStart & { watch?: Watch }> {
    const { turn, command, settings, mayLose, askedAt } = request
    await first.takeOver(request.root)
    if (first.isClosed()) return {}
    const row = beginCommand(db, turn, command)
    const follows =
      request.followsCommand && lastAlone?.outcome === row.mark - 1 ? { id: lastAlone.id, askedAt } : undefined
    const over = Promise.withResolvers<void>()
    track(over.promise)
    function cancel(): void {
      track(thread.use().release(row.id, []))
      db.release(() => {
        dropCommit(db, row.id)
        dropSpentSaves(db)
      })
      over.resolve()
    }
    const begun: WatchStart = await thread
      .use()
      .begin(row.id, scanRequestOf(request), mayLose, follows)
      .catch(problemOf)
    if (begun.loss ?? begun.failure) {
      cancel()
      return begun
    }
    return {
      ...begun,
      watch: {
        cancel,
        markEnd: () =>
          thread
            .use()
            .markEnd(row.id)
            .catch(() => false),
        finish: (ending) => finish(row, ending, settings.encoding).finally(over.resolve),
      },
    }
  }

  async function sweep(settings: Settings): Promise<number> {
    // Nothing names a first snapshot's bytes until it is complete.
    while (first.isBusy()) await first.ended()
    const bytes = await sweepQueue(() => thread.use().sweep(storeLimitOf(settings)))
    setCounter(db, STORED_BYTES, bytes)
    return bytes
  }

  /** Walking the store is slow, so a running sum says when it is due. */
  async function tidy(settings: Settings): Promise<void> {
    if (existsSync(join(blobs.folder, KEPT))) await thread.use().expireKept()
    const scanned = thread.isStarted() ? await thread.use().takeGrowth() : 0
    const growth = blobs.takeGrowth() + scanned + takeFirstGrowth()
    const isDue = growth > 0 && addToCounter(db, STORED_BYTES, growth) > storeLimitOf(settings)
    if (isDue && !first.isBusy()) await sweep(settings)
  }

  function takeFirstGrowth(): number {
    const taken = firstGrowth
    firstGrowth = 0
    return taken
  }

  const subscribe = <T>(listeners: Set<T>, one: T): (() => void) => (listeners.add(one), () => listeners.delete(one))

  return {
    /** Starts the project's first snapshot, if it has none, and says what cannot be covered or kept. */
    async prepare(request: WatchRequest): Promise<CoverageForecast> {
      const scanned = scanRequestOf(request)
      const isUnderWay = first.takeOver(request.root) !== undefined
      const forecast = await thread.use().prepare(scanned, isUnderWay).catch(problemOf)
      if ('lacksSnapshot' in forecast && forecast.lacksSnapshot) first.start(scanned.root, scanned.maxBytes)
      return forecast
    },
    /** Has the project's first snapshot taken in the background, if it has none. Only a scan of the project waits for it. */
    expectChanges: (root: string, settings: Settings): void => first.startSoon(root, storeLimitOf(settings)),
    watch,
    recover,
    /** Keeps the user's save from counting as a command's change. If that cannot be recorded, it stays doubtful. */
    noteSave(save: Save): void {
      lastAlone = undefined
      attempt(() => journalSave(db, blobs, save))
      track(recoveryQueue(() => subtractLateSave(save)))
    },
    /** Stands for the sources of `root` with `changes` written. Undefined if the folder cannot be scanned. */
    fingerprint: (root: string, settings: Settings, changes: ChangeSet = [], since?: string) =>
      Promise.resolve(first.takeOver(root))
        .then(() => thread.use().fingerprint({ root, maxBytes: storeLimitOf(settings) }, changes, since))
        .catch(() => undefined),
    /** Empty if the folder cannot be scanned. */
    sourceNames: (root: string, settings: Settings): Promise<string[]> =>
      thread
        .use()
        .sourceNames({ root, maxBytes: storeLimitOf(settings) })
        .catch(() => []),
    /** Gives the scratch copy at `root` the sources of `folder` with `changes` written. */
    conformCopy(
      root: string,
      { folder, changes }: { folder: string; changes: ChangeSet },
      settings: Settings,
    ): Promise<void> {
      const maxBytes = storeLimitOf(settings)
      return thread.use().conformCopy({ root, maxBytes }, { root: folder, maxBytes }, changes)
    },
    /** Drops what is known of a copy that is being removed. */
    forget: (root: string): void => void (thread.isStarted() && track(thread.use().forget(root))),
    /** Brings the store within its limit, and gives its size. */
    sweep,
    tidy: (settings: Settings): void => track(tidy(settings)),
    /** `onProgress` and `onCompared` return the function that unsubscribes. */
    onProgress: (tell: Listener['progress']) => subscribe(progressListeners, tell),
    onCompared: (tell: () => void) => subscribe(finishListeners, tell),
    /** Waits for every watched command, so the caller must end the commands first. */
    async close(): Promise<void> {
      await first.close()
      while (open.size > 0) await Promise.all(open)
      if (firstGrowth > 0) attempt(() => addToCounter(db, STORED_BYTES, takeFirstGrowth()))
      if (thread.isStarted()) await Promise.allSettled([thread.use().saveAll()])
      await thread.close()
    },
  }
}
