// What a model is told before the user's message, so that it spends no steps on finding it out.
import type { Conversation, EntryBody } from '@shared/conversation'
import { dayOf } from '../api/limits'
import { wakingOf } from '../memory/waking'
import type { Model } from '../models/model'
import { hasSmallContext, instructionsFor, pathJudgeOf } from '../runtime/agent'
import type { Transcript, Workspace } from '../runtime/lifetimes'
import { gitStatus } from '../workspace/git'
import { showPath } from '../workspace/paths'
import { toolchainOf } from '../workspace/toolchain'

const MOST_LISTED = { files: 12, characters: 400 }
/** The user's message waits for git, so a repository that is slower than this goes without its status. */
const GIT_WAIT_MS = 1500

function listFiles(names: string[], unnamed: number): string {
  let characters = 0
  const listed = names
    .slice(0, MOST_LISTED.files)
    .map((name) => JSON.stringify(name))
    .filter((name) => (characters += name.length) <= MOST_LISTED.characters)
  const more = names.length - listed.length + unnamed
  return [...listed, ...(more > 0 ? [`${more} more`] : [])].join(', ')
}

async function projectFacts(workspace: Workspace): Promise<string[]> {
  const { root } = workspace
  const judge = pathJudgeOf(workspace)
  const mayRead = (path: string): boolean => judge.file('read', path).verdict === 'allow'
  if (!mayRead(root)) return []
  const status = await gitStatus(root, AbortSignal.timeout(GIT_WAIT_MS))
  const { packageManagers, python, test } = toolchainOf(root)
  // Judging a file reads its start, so only the first few are judged, and the others are only counted.
  const changed = status?.changed ?? []
  const judged = changed.slice(0, 2 * MOST_LISTED.files)
  const names = judged.filter(mayRead).map((path) => showPath(root, path))
  const uncommitted = listFiles(names, changed.length - judged.length)
  return [
    status && (status.branch ? `Git branch: ${status.branch.slice(0, 100)}` : 'Git: no branch is checked out'),
    uncommitted !== '' && `Uncommitted, and not yours to discard: ${uncommitted}`,
    packageManagers.length > 0 && `Package manager: ${packageManagers.join(', ')}`,
    python && `Virtualenv's Python: ${python}`,
    test.length > 0 && `Tests: ${test.join('; ')}`,
  ].filter((line) => typeof line === 'string')
}

/**
 * The project's state goes with the first message, and again, with the date, on each later day. It is an entry and no
 * part of the system prompt, so that a provider's cache of the conversation so far stays valid.
 */
async function projectEntries(workspace: Workspace, startedAt: number, entries: EntryBody[]): Promise<EntryBody[]> {
  const day = dayOf(Date.now())
  const lastDay = entries.map((entry) => entry.type === 'instructions' && entry.day).findLast(Boolean)
  const isLater = day !== (lastDay || dayOf(startedAt))
  // An edit of the first message comes after what was told before its earlier version.
  if (!isLater && (lastDay || entries.some(({ type }) => type === 'user'))) return []
  const lines = [...(isLater ? [`Today is ${day}.`] : []), ...(await projectFacts(workspace))]
  if (lines.length === 0) return []
  return [
    { type: 'instructions', source: 'project', path: '', day, text: `<project>\n${lines.join('\n')}\n</project>` },
  ]
}

/** Appends the project's instructions and state, and the memory if nothing has been said yet. */
export async function appendBackground(
  workspace: Workspace,
  conversation: Conversation,
  transcript: Transcript,
  model: Model,
): Promise<void> {
  const { entries, append } = transcript
  const [files, state] = await Promise.all([
    instructionsFor(workspace, transcript).forFiles([]),
    projectEntries(workspace, conversation.createdAt, entries),
  ])
  files.forEach(append)
  const hasMemory = entries.some(
    (entry) => entry.type === 'user' || (entry.type === 'instructions' && entry.source === 'memory'),
  )
  const options = { except: conversation.id, brief: hasSmallContext(model) }
  const memory = hasMemory ? '' : wakingOf(workspace.services.storage, workspace.project.id, options)
  if (memory) append({ type: 'instructions', source: 'memory', path: '', text: memory })
  state.forEach(append)
}
