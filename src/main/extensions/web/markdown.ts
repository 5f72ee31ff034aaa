// A page's main text as Markdown.
import { Readability } from '@mozilla/readability'
import { parseHTML } from 'linkedom'
import Turndown from 'turndown'

/** What is used of the DOM, whose types the main process does not have. */
interface Element {
  nodeName: string
  textContent: string
  innerHTML: string
  className: string
  getAttribute(name: string): string | null
  setAttribute(name: string, value: string): void
  querySelector(selector: string): Element | null
  querySelectorAll(selector: string): ArrayLike<Element>
  nextSibling: { textContent: string } | null
  append(text: string): void
  remove(): void
  replaceWith(text: string): void
}

const all = (parent: Element, selector: string): Element[] => Array.from(parent.querySelectorAll(selector))

const turndown: Turndown = new Turndown({ headingStyle: 'atx', bulletListMarker: '-' })
  .addRule('code', {
    filter: 'pre',
    replacement(_content, node) {
      const pre = node as unknown as Element
      const language = /language-([\w+#-]+)/.exec(`${pre.className} ${pre.querySelector('code')?.className}`)?.[1]
      let fence = '```'
      while (pre.textContent.includes(fence)) fence += '`'
      return `\n\n${fence}${language ?? ''}\n${pre.textContent.trimEnd()}\n${fence}\n\n`
    },
  })
  .addRule('table', {
    // Others are there for the layout.
    filter: (node: Element) => node.nodeName === 'TABLE' && !node.querySelector('table, pre'),
    replacement(_content, node) {
      const cellOf = ({ innerHTML }: Element): string =>
        turndown.turndown(innerHTML).replace(/\s+/g, ' ').replaceAll('|', '\\|')
      const [head = [], ...rows] = all(node as unknown as Element, 'tr').map((row) => all(row, 'th, td').map(cellOf))
      const lines = [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`)
      return `\n\n${lines.join('\n')}\n\n`
    },
  })

export function markdownOf(html: string, url: string): string {
  // The parser does not supply the tags that HTML lets a page leave out.
  const whole = /<html[\s>]/i.test(html) && /<body[\s>]/i.test(html)
  const parsed = parseHTML(
    whole ? html : `<html><body>${html.replace(/<(!doctype|\/?(html|head|body))\b[^>]*>/gi, '')}</body></html>`,
  )
  const { document } = parsed as unknown as { document: Element & ConstructorParameters<typeof Readability>[0] }
  const title = document.querySelector('title')?.textContent.trim()
  const base = URL.parse(document.querySelector('base')?.getAttribute('href') ?? '', url)?.href ?? url
  for (const node of all(document, 'script, style, template, svg, title, img[src^="data:"]')) node.remove()
  for (const name of ['href', 'src']) {
    for (const node of all(document, `[${name}]`)) {
      node.setAttribute(name, URL.parse(node.getAttribute(name) ?? '', base)?.href ?? '')
    }
  }
  for (const node of all(document, 'pre br')) node.replaceWith('\n')
  // Some highlighters make each line a block, with no line break of its own.
  for (const node of all(document, 'pre div').reverse()) {
    if (!node.textContent.endsWith('\n') && !node.nextSibling?.textContent.startsWith('\n')) node.append('\n')
  }
  // Readability drops what looks like a comment section, and highlighters mark comments in code just so.
  for (const node of all(document, 'pre span')) node.className = ''
  const body = document.querySelector('body')?.innerHTML ?? ''
  const main = new Readability(document, { keepClasses: true }).parse()?.content
  const text = turndown.turndown(main ?? body)
  return title && text ? `# ${title}\n\n${text}` : text
}
