// Work that no application would bring back, and that only the draft holds. It is not discarded unasked either.
import { intoDraft, type DraftPlaces } from '../../workspace/draft-places'
import { git } from '../../workspace/git'
import type { NetChange } from './net'

/** The draft's stashes, and its branches other than the current one, whose commits the user's repository lacks. */
async function ownRefs(inDraft: string, inProject: string): Promise<string[]> {
  const linesOf = async (folder: string, args: string[], input?: string): Promise<string[]> =>
    (await git(folder, args, AbortSignal.timeout(5000), input).catch(() => '')).split('\n').filter(Boolean)
  const lists = await Promise.all([
    linesOf(inDraft, ['for-each-ref', '--no-merged=HEAD', '--format=%(objectname) %(refname:short)', 'refs/heads']),
    linesOf(inDraft, ['stash', 'list', '--format=%H %gd']),
  ])
  const refs = lists.flat().map((line) => line.split(' '))
  if (refs.length === 0) return []
  const found = await linesOf(
    inProject,
    ['cat-file', '--batch-check=%(objecttype)'],
    refs.map(([commit]) => `${commit}\n`).join(''),
  )
  return refs.flatMap(([, name = ''], index) => (found[index] === 'commit' ? [] : name))
}

/** Names the ignored files that the agent has written with a file tool, and the stashes and branches that it has made. */
export async function sideWorkOf(places: DraftPlaces, { writtenStaying, commits }: NetChange): Promise<string[]> {
  const refs = await Promise.all(
    [...commits.keys()].map((repository) => ownRefs(intoDraft(places, repository), repository)),
  )
  return [...writtenStaying, ...refs.flat()]
}
