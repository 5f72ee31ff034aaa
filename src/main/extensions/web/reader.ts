// The thread that turns a download into text.
import { parentPort, workerData } from 'node:worker_threads'

export interface Page {
  url: string
  /** The Content-Type header. */
  type: string
  bytes: Uint8Array
}

export type Reading = { text: string } | { problem: string }

async function readPdf(bytes: Uint8Array): Promise<Reading> {
  const { extractText, getDocumentProxy } = await import('unpdf')
  try {
    const { text: pages } = await extractText(await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }))
    if (!pages.some((page) => page.trim())) return { problem: 'the PDF holds no text, and may be a scan' }
    return {
      text: pages
        .map((page, index) => `[Page ${index + 1}]\n${page.trim() ? page : '[No text: the page may be a scan.]'}`)
        .join('\n\n'),
    }
  } catch {
    return { problem: 'the PDF is damaged or needs a password' }
  }
}

async function read({ url, type, bytes }: Page): Promise<Reading> {
  const start = Buffer.from(bytes.subarray(0, 2048)).toString('latin1')
  if (start.startsWith('%PDF-') || /^application\/pdf/i.test(type)) return readPdf(bytes)

  const isHtml = type ? /html/i.test(type) : /<(!doctype )?html/i.test(start)
  const { default: iconv } = await import('iconv-lite')
  const encoding = [
    start.startsWith('\xef\xbb\xbf') && 'utf8',
    /^(\xff\xfe|\xfe\xff)/.test(start) && 'utf16',
    /charset=["']?([\w-]+)/i.exec(type)?.[1],
    isHtml && /<meta[^>]+charset=["']?([\w-]+)/i.exec(start)?.[1],
  ].find((name) => name && iconv.encodingExists(name))
  // As in browsers, Latin-1 stands for Windows-1252.
  const name = (encoding || 'utf8').replace(/^(iso-8859-1|latin1)$/i, 'windows-1252')
  const decoded = iconv.decode(Buffer.from(bytes), name).replaceAll('\r\n', '\n')
  if (decoded.includes('\0') || /^(image\/(?!svg)|audio|video|font)/i.test(type)) {
    return { problem: 'it is neither a page, a PDF nor text' }
  }
  const text = isHtml ? (await import('./markdown')).markdownOf(decoded, url) : decoded
  return text.trim() ? { text } : { problem: 'it holds no text, and may need a browser to run its scripts' }
}

parentPort?.postMessage(await read(workerData as Page))
