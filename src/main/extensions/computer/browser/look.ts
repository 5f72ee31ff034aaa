// What the model gets to see of a page.
import type { Page } from 'playwright-core'
import { counted, fitting, startOf, untrusted, type ToolOutput } from '../../../api'

/** Each action gives an outline, so one part is kept well below what a result may hold. */
const OUTLINE_LIMIT = { lines: 600, bytes: 24 * 1024 }

const headingOf = async (page: Page): Promise<string> =>
  `Page: ${startOf(page.url(), 2000)}\nTitle: ${startOf(await page.title(), 300)}`

/** An outline spells out what the screen shows as dots, and the user may have typed it. */
async function withoutPasswords(page: Page, outline: string): Promise<string> {
  const byFrame = page
    .frames()
    .filter((frame) => frame.url())
    .map((frame) =>
      frame
        .locator('input[type=password]')
        .evaluateAll((fields: { value: string }[]) => fields.map(({ value }) => value.trim().replace(/\s+/g, ' '))),
    )
  const passwords = (await Promise.all(byFrame)).flat().filter(Boolean)
  const endings = passwords.flatMap((password) => [`: ${password}`, `: ${JSON.stringify(password)}`])
  return endings.reduce((text, ending) => text.replaceAll(`${ending}\n`, ': ********\n'), `${outline}\n`).trimEnd()
}

export async function outlineOf(page: Page, startLine: number, problems: number): Promise<ToolOutput> {
  const outline = await withoutPasswords(page, await page.ariaSnapshot({ mode: 'ai' }))
  const lines = outline.split('\n').map((line) => (line.length > 4000 ? `${line.slice(0, 4000)} [cut]` : line))
  const shown = fitting(lines.slice(startLine - 1), OUTLINE_LIMIT)
  const next = startLine + shown.length
  const notes = [
    startLine > lines.length && `The outline ends at line ${lines.length}.`,
    next <= lines.length && `The outline has ${lines.length} lines. Read on with start_line=${next}.`,
    problems > 0 && `The action console has ${counted(problems, 'entry', 'entries')}.`,
  ]
  const note = notes.map((text) => (text ? `\n[${text}]` : '')).join('')
  return untrusted(`${await headingOf(page)}\n\n${shown.join('\n')}`, note)
}

export async function screenshotOf(page: Page): Promise<ToolOutput> {
  const bytes = await page.screenshot({ type: 'jpeg', quality: 80, scale: 'css' })
  const image = { mediaType: 'image/jpeg', base64: bytes.toString('base64') }
  const { text } = untrusted(await headingOf(page), '\n[The screenshot is untrusted too.]')
  return { text, images: [image], isScreenshot: true, view: { kind: 'image', ...image } }
}

export function problemsOf(texts: string[]): ToolOutput {
  if (texts.length === 0) return { text: 'No console errors and no failed requests.' }
  const shown = fitting(texts)
  const rest = texts.length - shown.length
  return untrusted(shown.join('\n'), rest > 0 ? `\n[${rest} more did not fit.]` : '')
}
