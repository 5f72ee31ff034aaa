import { ToolError, type Files, type Proposed, type ToolContext, type ToolOutput } from '../../api'
import { parse, type Operation } from './format'

type Step = (files: Files) => Proposed | Promise<Proposed>

function stepsOf(operation: Operation, { text }: ToolContext): Step[] {
  const { path } = operation
  if (operation.kind === 'add') return [(files) => files.create(path, operation.content)]
  if (operation.kind === 'delete') {
    const remove: Step = async (files) => {
      if (files.stat(path, { link: true }).kind === 'folder')
        throw new ToolError('It is a folder', { advice: 'Use remove_dir.' })
      return { changes: await files.remove(path) }
    }
    return [remove]
  }
  const { chunks, moveTo } = operation
  const hunks = chunks.map(({ headers, lines, endsFile }) => ({
    anchors: headers.flatMap((header) => text.anchors(header)),
    inOrder: true,
    endsFile,
    lines,
    unterminated: { old: false, new: false },
  }))
  const edit: Step = (files) => files.edit(path, 'text', (document) => text.applyHunks(document, hunks))
  const move: Step = (files) => files.move(path, moveTo ?? path)
  return [...(chunks.length > 0 ? [edit] : []), ...(moveTo !== undefined && moveTo !== path ? [move] : [])]
}

const named =
  (path: string, step: Step): Step =>
  async (files) => {
    try {
      return await step(files)
    } catch (error) {
      throw error instanceof ToolError
        ? new ToolError(`The patch fails at ${path}, so none of it was applied. ${error.message}`, { seen: error.seen })
        : error
    }
  }

function lineOf(operation: Operation): string {
  if (operation.kind !== 'update') return `${operation.kind === 'add' ? 'Added' : 'Deleted'} ${operation.path}.`
  return `Updated ${operation.path}${operation.moveTo ? `, now ${operation.moveTo}` : ''}.`
}

export async function apply(patch: string, context: ToolContext): Promise<ToolOutput> {
  const operations = parse(patch)
  const { changes, seen } = await context.files.compose(
    operations.flatMap((operation) => stepsOf(operation, context).map((step) => named(operation.path, step))),
  )
  const text =
    changes.length > 0 ? operations.map(lineOf).join('\n') : 'The files already read like that; nothing was changed.'
  return { text, changes, seen }
}
