import { Check, Copy } from 'lucide-react'
import { lazy, Suspense, useState } from 'react'
import { phrase, t } from '@shared/i18n'
import { notify } from '../state/app'
import { IconButton } from '../ui/Button'
import { Linked } from './PlaceLink'

const Highlighted = lazy(() => import('./Highlighted'))

/** Colouring more characters than this at once would hold up the window. */
const LONGEST_COLOURED = 20_000

export function CodeBlock({ code, language }: { code: string; language?: string }) {
  const [copied, setCopied] = useState(false)
  const copy = () =>
    void navigator.clipboard.writeText(code).then(
      () => setCopied(true),
      () => notify({ level: 'error', text: phrase('conversation.copyFailed') }),
    )
  return (
    <div className="code-block" onPointerLeave={() => setCopied(false)} onBlur={() => setCopied(false)}>
      <pre tabIndex={0}>
        <code>
          {language && language !== 'text' && code.length <= LONGEST_COLOURED ? (
            <Suspense fallback={code}>
              <Highlighted code={code} language={language} />
            </Suspense>
          ) : (
            <Linked text={code} />
          )}
        </code>
      </pre>
      <IconButton
        icon={copied ? Check : Copy}
        label={t(copied ? 'conversation.copied' : 'conversation.copy')}
        onClick={copy}
      />
    </div>
  )
}
