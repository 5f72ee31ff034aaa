import { X } from 'lucide-react'
import { useId, useState } from 'react'
import { t } from '@shared/i18n'
import type { SettingsView } from '@shared/ipc'
import type { ItemChange } from '@shared/setting-changes'
import { valueAt } from '@shared/value-at'
import { useRequest } from '../state/requests'
import { Button, IconButton, singleClick } from '../ui/Button'
import { Failure } from '../ui/Callout'
import { escapeInvisible } from '../ui/format'
import { hintOf, labelOf } from './names'

/** A line of a list, which can be removed if it is the user's. */
export const ListItem = ({ text, note, onRemove }: { text: string; note: string; onRemove?: () => void }) => (
  <li className="cluster">
    <code className="grow">{escapeInvisible(text)}</code>
    <span className="muted small">{note}</span>
    {onRemove && (
      <IconButton icon={X} label={t('ui.settings.remove', { item: text })} onClick={singleClick(onRemove)} />
    )}
  </li>
)

export function ListSetting({ view, list }: { view: SettingsView; list: ItemChange['list'] }) {
  const id = useId()
  const [typed, setTyped] = useState('')
  const { error, request } = useRequest()
  const own = valueAt(view.own, list.split('.')) as string[]
  const sourceOf = (item: string) => (own.includes(item) ? 'user' : (view.sources[`${list}[${item}]`] ?? 'project'))
  // Saved rules have a list of their own.
  const items = [...new Set(valueAt(view.values, list.split('.')) as string[])].filter(
    (item) => sourceOf(item) !== 'saved',
  )
  const save = (item: string, present: boolean) => request('settings.change', { list, item, present })

  return (
    <div className="list-setting" role="group" aria-labelledby={id}>
      <div>
        <p id={id}>{labelOf(list)}</p>
        <p className="muted small">{hintOf(list)}</p>
      </div>
      {items.length > 0 && (
        <ul className="plain-list">
          {items.map((item) => (
            <ListItem
              key={item}
              text={item}
              note={t(`ui.source.${sourceOf(item)}`)}
              onRemove={own.includes(item) ? () => void save(item, false) : undefined}
            />
          ))}
        </ul>
      )}
      <form
        className="cluster"
        onSubmit={async (event) => {
          event.preventDefault()
          if (await save(typed, true)) setTyped((current) => (current === typed ? '' : current))
        }}
      >
        <input
          className="input code"
          aria-labelledby={id}
          placeholder={t(`ui.example.${list}`)}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <Button type="submit" disabled={!typed.trim()}>
          {t('ui.settings.add')}
        </Button>
      </form>
      <Failure error={error} />
    </div>
  )
}
