import { z } from 'zod'
import { documentsNamedIn, FOLDERS, kindOf, parseSteps, PROGRESS, textUnder } from '@shared/documents/parse'
import { item, paragraph } from '@shared/documents/passages'
import { phrase } from '@shared/i18n'
import type { PlanStep, Todo } from '@shared/workflow'
import { defineTool, ToolError, type ToolContext } from '../../api/tool'
import { documentsGroup } from '../common'
import { list, prose, textAt, writeDocument } from './common'

const MAX_LINKS = 100

const link = (path: string): string => {
  const relative = path.replace('.outrigger/', '')
  return `[${relative}](<${relative}>)`
}

async function documentsOf({ files }: ToolContext): Promise<string[]> {
  const folders = Object.values(FOLDERS).filter((folder) => {
    const { kind, shown } = files.stat(folder)
    return kind === 'folder' && shown === folder
  })
  const listed = await Promise.all(
    folders.map(async (folder) => (await files.list(folder, 1)).entries.map((name) => `${folder}/${name}`)),
  )
  return listed.flat().filter((path) => kindOf(path) && files.stat(path, { link: true }).kind === 'file')
}

/** Picks the plan whose steps are the TODO list, else the one that was followed so far, else the only one. */
async function currentPlan(context: ToolContext, plans: string[], followed?: string): Promise<string | undefined> {
  const wanted = new Set(context.todos().map(({ content }) => content))
  for (const path of plans) {
    if (parseSteps(await context.files.text(path)).some(({ text }) => wanted.has(text))) return path
  }
  return plans.find((path) => path === followed) ?? (plans.length === 1 ? plans[0] : undefined)
}

/** A step that has no TODO, as in a later conversation, keeps the progress that it had. */
function lineOf({ text, done }: PlanStep, todos: Todo[], before: PlanStep[]): string {
  const status = todos.find(({ content }) => content === text)?.status
  const isDone = status ? status === 'completed' : before.some((step) => step.done && step.text === text)
  const mark = status === 'in_progress' ? ' (in progress)' : status === 'cancelled' ? ' (cancelled)' : ''
  return item(`[${done || isDone ? 'x' : ' '}] ${text}${mark}`)
}

export const updateProgress = defineTool({
  name: 'update_progress',
  label: phrase('tool.update_progress.label'),
  description: `Records where the work stands, in ${PROGRESS}. What you leave out stays. The plan's steps follow your TODO list by themselves.`,
  schema: z.object({
    phase: prose.optional(),
    focus: prose.optional(),
    blockers: list.optional(),
    next_action: prose.describe('The next conversation starts from this'),
    milestones: list.optional().describe('All of them'),
    plan: z.string().optional().describe('Its path, if there are several'),
  }),
  group: documentsGroup,
  uses: ['document'],
  modes: ['code', 'design', 'plan', 'review'],
  title: () => phrase('tool.update_progress'),
  needs: () => [{ kind: 'document', document: 'progress' }],
  async run({ phase, focus, blockers, next_action, milestones, plan: given }, context) {
    const before = (await textAt(context, PROGRESS)) ?? ''
    const documents = await documentsOf(context)
    const plans = documents.filter((path) => kindOf(path) === 'plan')
    const plan = given
      ? context.files.stat(given).shown
      : await currentPlan(context, plans, documentsNamedIn(textUnder(before, 'Steps'))[0])
    if (plan && !plans.includes(plan))
      throw new ToolError(`${plan} is no plan`, { advice: `Give the path of one in ${FOLDERS.plan}.` })
    const steps = plan ? parseSteps(await context.files.text(plan)) : []
    const said = (text?: string): string[] | undefined => (text ? [paragraph(text)] : undefined)
    return writeDocument(context, {
      path: PROGRESS,
      title: 'Progress',
      contents: {
        Phase: said(phase),
        Focus: said(focus),
        Blockers: blockers?.map(item),
        'Next action': said(next_action),
        Steps: plan
          ? [`From ${link(plan)}:`, ...steps.map((step) => lineOf(step, context.todos(), parseSteps(before)))]
          : undefined,
        Milestones: milestones?.map(item),
        Documents: documents.slice(0, MAX_LINKS).map((path) => item(link(path))),
      },
    })
  },
})
