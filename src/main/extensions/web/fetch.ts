import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import {
  CONTENT_LIMIT,
  fitting,
  formatSize,
  startOf,
  ToolError,
  untrusted,
  type Need,
  type ToolContext,
  type ToolOutput,
} from '../../api'
import { literalOf, needOf, webAddress } from './address'
import { download, type Download } from './download'
import type { Page, Reading } from './reader'
import readerFile from './reader?modulePath'

/** A line too long for one result, such as minified JSON, counts as several, so that all of it can be reached. */
function piecesOf(line: string): string[] {
  const bytes = CONTENT_LIMIT.bytes >> 1
  const pieces: string[] = []
  let rest = line
  while (Buffer.byteLength(rest.slice(0, bytes + 1)) > bytes) {
    const piece = startOf(rest, bytes)
    pieces.push(piece)
    rest = rest.slice(piece.length)
  }
  return [...pieces, rest]
}

/** Gives as much of a page as fits a result, and says where to go on. */
function untrustedPart(source: string, text: string, startLine: number): ToolOutput {
  const lines = text.replace(/\n$/, '').split('\n').flatMap(piecesOf)
  if (startLine > lines.length)
    throw new ToolError(`The text ends at line ${lines.length}`, { advice: 'Give a lower start_line.' })
  const heading = [`Source: ${startOf(source, 8000)}`, '']
  const shown = fitting(heading.concat(lines.slice(startLine - 1)))
  const last = startLine - 1 + shown.length - heading.length
  const next = last < lines.length ? ` Go on with start_line=${last + 1}.` : ''
  return untrusted(
    shown.join('\n'),
    next || startLine > 1 ? `\n[Lines ${startLine}-${last} of ${lines.length}.${next}]` : '',
  )
}

const MAX_REDIRECTS = 5
const MAX_READING_SECONDS = 20
const REDIRECTS = [301, 302, 303, 307, 308]
const headers = { accept: 'text/markdown, text/html;q=0.9, application/pdf;q=0.8, */*;q=0.5' }

const keyOf = ({ host, privateAddress = '' }: Need & { kind: 'host' }): string => `${host} ${privateAddress}`

async function follow(first: URL, context: ToolContext): Promise<Download & { url: URL }> {
  const allowed = new Set([keyOf(needOf(first))])
  async function allow(need: Need & { kind: 'host' }): Promise<void> {
    if (!allowed.has(keyOf(need))) await context.require(need)
    allowed.add(keyOf(need))
  }

  let url = first
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    // Before the look-up, which already tells a name server the name.
    await allow(needOf(url))
    const literal = literalOf(url)
    const addresses = literal ? [literal] : await context.network.lookUp(url.hostname)
    const need = needOf(url, addresses)
    await allow(need)
    const answer = await download(url, { headers }, context, { addresses, isDirect: !!need.privateAddress })
    const location = answer.headers.get('location')
    if (!REDIRECTS.includes(answer.status) || !location) return { ...answer, url }
    const next = webAddress(location, url)
    if (!next)
      throw new ToolError(`${url.host} redirects to what is no plain http or https address`, {
        advice: 'Try another source.',
      })
    url = next
  }
  throw new ToolError(`${first.href} redirects more than ${MAX_REDIRECTS} times`, { advice: 'Try another source.' })
}

/** Parses in a thread, which can be ended, because a page can keep a parser busy for as long as it likes. */
async function read(page: Page, stop: AbortSignal): Promise<Reading> {
  const worker = new Worker(readerFile, {
    workerData: page,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: 1024 },
  })
  const timeout = AbortSignal.timeout(MAX_READING_SECONDS * 1000)
  try {
    const [reading] = (await once(worker, 'message', { signal: AbortSignal.any([stop, timeout]) })) as [Reading]
    return reading
  } catch (error) {
    if (stop.aborted) throw error
    return { problem: timeout.aborted ? `it took more than ${MAX_READING_SECONDS} seconds` : String(error) }
  } finally {
    void worker.terminate()
  }
}

export async function fetchPage(address: URL, startLine: number, context: ToolContext): Promise<ToolOutput> {
  const { url, status, headers, bytes } = await follow(address, context)
  if (status >= 300)
    throw new ToolError(`${url.host} answered HTTP ${status}`, { advice: 'Check the address, or try another source.' })
  const reading = await read({ url: url.href, type: headers.get('content-type') ?? '', bytes }, context.signal)
  if ('problem' in reading) {
    throw new ToolError(`The answer of ${url.host} cannot be read: ${reading.problem}`, {
      advice: 'Try another source.',
    })
  }
  return { ...untrustedPart(url.href, reading.text, startLine), summary: formatSize(bytes.length) }
}
