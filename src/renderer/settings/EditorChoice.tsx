import { useId } from 'react'
import { t } from '@shared/i18n'
import type { Overview } from '@shared/ipc'
import { useRequest } from '../state/request'
import { Failure } from '../ui/Callout'

export const editors = ['auto', 'vscode', 'cursor', 'zed', 'jetbrains'] as const

export function EditorChoice({ overview: { editor, settings } }: { overview: Overview }) {
  const id = useId()
  const { error, request } = useRequest()
  const choose = (value: string) =>
    void request('settings.change', { path: ['editor'], value: editors.find((known) => known === value) })

  return (
    <div className="setting">
      <div>
        <label htmlFor={id}>{t('editor.label')}</label>
        <p className="muted small">{Array.isArray(editor) ? <code>{editor.join(' ')}</code> : t('editor.hint')}</p>
      </div>
      <p className="setting-source muted small">{t(`ui.source.${settings.sources.editor ?? 'default'}`)}</p>
      <select
        id={id}
        className="input editor-choice"
        value={Array.isArray(editor) ? 'own' : editor}
        onChange={({ target }) => choose(target.value)}
      >
        {editors.map((known) => (
          <option key={known} value={known}>
            {t(`editor.${known}`)}
          </option>
        ))}
        {Array.isArray(editor) && <option value="own">{t('editor.own')}</option>}
      </select>
      <Failure error={error} />
    </div>
  )
}
