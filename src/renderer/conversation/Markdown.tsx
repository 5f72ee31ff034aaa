import './markdown.css'
import { Image } from 'lucide-react'
import { memo, useDeferredValue, type ReactNode } from 'react'
import ReactMarkdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { t } from '@shared/i18n'
import { isExternalLink } from '@shared/links'

/** The main process turns the new window into a visit in the user's browser. */
function Link({ href, children }: { href?: string; children: ReactNode }) {
  if (!href || !isExternalLink(href)) return <span>{children}</span>
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  )
}

const components: Components = {
  a: ({ href, children }) => <Link href={href}>{children}</Link>,
  // Loading an image would send its address, and whatever a model put in it, to that server.
  img: ({ src, alt }) => (
    <Link href={src}>
      <Image aria-hidden /> {alt || t('ui.image')}
    </Link>
  ),
  pre: ({ children }) => <pre tabIndex={0}>{children}</pre>,
  table: ({ children }) => <table tabIndex={0}>{children}</table>,
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label={t('ui.task')} />,
}

const plugins = [remarkGfm]

// Without a plugin for it, HTML in the text is shown as text.
const Parsed = memo(function Parsed({ text }: { text: string }) {
  return (
    <ReactMarkdown remarkPlugins={plugins} components={components}>
      {text}
    </ReactMarkdown>
  )
})

/** When deltas come faster than they can be parsed, the ones in between are skipped and typing stays smooth. */
export default function Markdown({ text }: { text: string }) {
  return <Parsed text={useDeferredValue(text)} />
}
