import { z } from 'zod'
import type { CommitPreview, CommitRefusal, Committed, Comparison, PushTarget } from '../git'
import { id, projectId, takes } from './takes'

const text = z.string().max(100_000)
const branch = z.string().min(1).max(250)
/** `taken` are the files that needed a choice and go along. The others of those stay out. */
const ofPlan = z.strictObject({ planId: id, taken: z.array(z.string()) })
const ofBranch = z.strictObject({ conversationId: id, branch })

export const gitChannels = {
  'git.compare': takes(z.strictObject({ projectId, against: z.enum(['head', 'base']) })).gives<Comparison>(),
  /** Only the latest plan can be committed. */
  'commit.plan': takes(z.strictObject({ conversationId: id })).gives<CommitPreview>(),
  'commit.draftMessage': takes(ofPlan).gives<string>(),
  'commit.make': takes(ofPlan.extend({ message: text, branch: branch.optional() })).gives<Committed | CommitRefusal>(),
  /** Undefined without a remote. */
  'commit.pushTarget': takes(ofBranch).gives<PushTarget | undefined>(),
  'commit.push': takes(ofBranch).gives(),
  /** The first line is the title. */
  'commit.draftPullRequest': takes(ofBranch).gives<string>(),
  /** Pushes first. Unless it `isCreated`, the address is that of the forge's form. */
  'commit.openPullRequest': takes(ofBranch.extend({ title: text.min(1), description: text })).gives<{
    url: string
    isCreated: boolean
  }>(),
  /** Stops whatever of the above is under way. */
  'commit.stop': takes(z.void()).gives(),
}
