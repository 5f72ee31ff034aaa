import { z } from 'zod'
import { parseFindings, withFindings, withStatus } from '@shared/documents/parse'
import { item, paragraph, withoutLedger, withText } from '@shared/documents/passages'
import { phrase } from '@shared/i18n'
import { findingStatuses, severities, type Finding } from '@shared/workflow'
import { counted } from '../../api/limits'
import { defineTool, ToolError, type ToolContext } from '../../api/tool'
import { documentsGroup, lineNumber } from '../common'
import { documentName, list, pathOf, prose, textAt, writeDocument } from './common'

const findingSchema = z.object({
  title: prose,
  severity: z.enum(severities),
  file: prose,
  line: lineNumber,
  trigger: prose.describe('The input or state that makes it go wrong'),
  evidence: prose,
})

type NewFinding = z.output<typeof findingSchema>
type Status = Pick<Finding, 'id' | 'status'>

const VERDICTS = { approve: 'Approved.', request_changes: 'Changes requested.' }

async function located({ files, text }: ToolContext, finding: NewFinding): Promise<NewFinding> {
  const { kind, shown } = files.stat(finding.file)
  const lines = kind === 'file' ? text.lines(await files.text(shown)).length : undefined
  if (lines !== undefined && finding.line <= Math.max(1, lines))
    return { ...finding, title: paragraph(finding.title), file: shown }
  const cause = lines === undefined ? 'is not a file' : `has only ${counted(lines, 'line')}`
  throw new ToolError(`${shown} ${cause}, so the finding "${finding.title}" points nowhere`, {
    advice: 'Check its place. Nothing was written.',
  })
}

function assertAllJudged(earlier: Finding[], statuses: Status[]): void {
  const unknown = statuses.find(({ id }) => !earlier.some((finding) => finding.id === id))
  if (unknown)
    throw new ToolError(`This review has no finding ${unknown.id}`, {
      advice: 'Read it, and give statuses for those that it has.',
    })
  const open = earlier.filter(({ id, status }) => status === 'open' && !statuses.some((given) => given.id === id))
  if (open.length === 0) return
  const named = open.map(({ id, title }) => `${id} (${title})`).join(', ')
  throw new ToolError('This review exists', {
    advice: `Check each of its open findings, and give it in statuses: ${named}.`,
  })
}

const passageOf = (id: string, { severity, file, line, title, trigger, evidence }: NewFinding): string =>
  item(
    [
      `**${id}** ${severity} · \`${file}:${line}\` · ${title}`,
      ...['Status: open', `Trigger: ${trigger}`, `Evidence: ${evidence}`].map(item),
    ].join('\n'),
  )

export const writeReview = defineTool({
  name: 'write_review',
  label: phrase('tool.write_review.label'),
  description:
    'Writes a review to .outrigger/reviews. A second review under the same name gives the status of each earlier finding.',
  schema: z.object({
    name: documentName,
    scope: prose.describe('What you reviewed, and how'),
    verdict: z.enum(['approve', 'request_changes']),
    findings: z.array(findingSchema).max(100).default([]).describe('New ones only'),
    statuses: z.array(z.object({ id: z.string(), status: z.enum(findingStatuses) })).default([]),
    risks: list.optional().describe('What remains unchecked. Required without findings'),
  }),
  group: documentsGroup,
  uses: ['document'],
  modes: ['code', 'review'],
  title: ({ name }) => phrase('tool.write_review', { name }),
  needs: ({ findings }) => [
    { kind: 'document', document: 'review' },
    ...findings.map(({ file }) => ({ kind: 'read' as const, path: file })),
  ],
  async run({ name, scope, verdict, findings, statuses, risks }, context) {
    const path = pathOf('review', name)
    const earlier = parseFindings((await textAt(context, path)) ?? '')
    assertAllJudged(earlier, statuses)
    const placed = await Promise.all(findings.map((finding) => located(context, finding)))
    const repeats = (old: Finding, { file, title }: NewFinding): boolean => old.path === file && old.title === title
    const fresh = placed.filter((finding) => !earlier.some((old) => repeats(old, finding)))
    const repeated = earlier.filter((old) => placed.some((finding) => repeats(old, finding))).map(({ id }) => id)
    if (earlier.length + fresh.length === 0 && !risks?.length)
      throw new ToolError('A review without findings must name the risks that remain', { advice: 'Give risks.' })
    const first = Math.max(0, ...earlier.map(({ id }) => Number(id.slice(1)))) + 1
    const ids = fresh.map((_, index) => `F${first + index}`)

    function amend(text: string): string {
      const judged = statuses.reduce((review, { id, status }) => withStatus(review, id, status), withoutLedger(text))
      return withText(
        text,
        withFindings(
          judged,
          fresh.map((finding, index) => passageOf(`F${first + index}`, finding)),
        ),
      )
    }
    return writeDocument(context, {
      path,
      title: `Review: ${name}`,
      amend,
      contents: { Scope: [paragraph(scope)], Verdict: [VERDICTS[verdict]], 'Remaining risks': risks?.map(item) },
      then: [
        ...(ids.length > 0 ? [`The new findings are ${ids.join(', ')}. The user chooses which to fix.`] : []),
        ...repeated.map(
          (id) =>
            `${id} has that file and title already, so it was not added: reopen it in statuses, or give another title.`,
        ),
      ].join(' '),
    })
  },
})
