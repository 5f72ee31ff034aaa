import { File, Folder } from 'lucide-react'
import { useEffect } from 'react'
import { t } from '@shared/i18n'
import { Callout } from '../ui/Callout'
import type { Suggestion, Suggestions, Trigger } from './suggestions'

interface Props {
  id: string
  kind: Trigger['kind']
  /** Absent until the first answer. */
  found?: Suggestions
  active: number
  onChoose: (item: Suggestion) => void
}

/** The name, then its folder, with the letters that matched in bold. */
function Path({ label, indexes = [] }: Suggestion) {
  const cut = label.lastIndexOf('/', label.length - 2) + 1
  const marked = (from: number, to: number) =>
    Array.from(label.slice(from, to).matchAll(/./gsu), ({ 0: letter, index }) =>
      indexes.includes(from + index) ? <b key={index}>{letter}</b> : letter,
    )
  return (
    <>
      {label.endsWith('/') ? <Folder aria-hidden /> : <File aria-hidden />}
      <span className="clip">{marked(cut, label.length)}</span>
      <span className="grow clip muted small">{marked(0, cut)}</span>
    </>
  )
}

/** The focus stays in the box, which points at the active option. */
export function SuggestionMenu({ id, kind, found, active, onChoose }: Props) {
  const { items = [], warnings = [] } = found ?? {}
  useEffect(() => {
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: 'nearest' })
  }, [id, active])

  if (kind === 'commands' && items.length + warnings.length === 0) return null
  return (
    <div className="composer-menu" onMouseDown={(event) => event.preventDefault()}>
      {items.length > 0 && (
        <ul id={id} className="plain-list" role="listbox" aria-label={t(`composer.${kind}`)}>
          {items.map((item, index) => (
            <li
              key={item.label}
              id={`${id}-${index}`}
              className="item"
              role="option"
              aria-selected={index === active}
              onClick={() => onChoose(item)}
            >
              {kind === 'paths' ? (
                <Path {...item} />
              ) : (
                <>
                  <span className="composer-command clip">{item.label}</span>
                  <span className="grow clip muted small">{item.description}</span>
                </>
              )}
            </li>
          ))}
        </ul>
      )}
      {warnings.map((text, index) => (
        <Callout key={index} level="warning" text={text} />
      ))}
      {items.length + warnings.length === 0 && (
        <p className="muted" role="status">
          {t(found ? 'composer.paths.none' : 'composer.paths.loading')}
        </p>
      )}
    </div>
  )
}
