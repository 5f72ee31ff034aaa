import { useState, type KeyboardEvent } from 'react'
import { phrase, t } from '@shared/i18n'
import type { WorkDocument } from '@shared/workflow'
import { useApp } from '../state/app'
import { bumpStoredVersion, useRequest } from '../state/requests'
import { Button, singleClick } from '../ui/Button'
import { Callout, Failure } from '../ui/Callout'
import { deleteEdit, saveEdit, useEdits, type Edit } from './edits'

export function DocumentEditor({ edit, document }: { edit: Edit; document?: WorkDocument }) {
  const { error, request } = useRequest()
  const unsaved = useEdits((state) => state.unsaved)
  const [saving, setSaving] = useState(false)
  const [discarding, setDiscarding] = useState(false)
  const isOutdated = document !== undefined && document.version !== edit.version

  async function save(version: string) {
    if (saving) return
    setSaving(true)
    const conversationId = useApp.getState().transcript?.conversationId
    if (await request('workflow.save', { ...edit, conversationId, version })) deleteEdit(edit)
    bumpStoredVersion()
    setSaving(false)
  }
  const cancel = () => (discarding || edit.text === document?.text ? deleteEdit(edit) : setDiscarding(true))

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== 's' || !(event.ctrlKey || event.metaKey)) return
    event.preventDefault()
    void save(edit.version)
  }

  return (
    <>
      <textarea
        className="plan-editor"
        aria-label={t('plan.edit.text')}
        autoFocus
        spellCheck={false}
        readOnly={saving}
        value={edit.text}
        onChange={({ target }) => {
          setDiscarding(false)
          saveEdit({ ...edit, text: target.value })
        }}
        onKeyDown={onKeyDown}
      />
      <div className="plan-gates">
        {unsaved && <Callout level="warning" text={phrase('plan.edit.unsaved')} />}
        {!document && <Callout level="warning" text={phrase('plan.edit.gone', { path: edit.path })} />}
        {isOutdated && (
          <>
            <Callout level="warning" text={phrase('plan.edit.outdated')} />
            <details>
              <summary>{t('plan.edit.theirs')}</summary>
              <pre className="output" tabIndex={0}>
                {document.text}
              </pre>
            </details>
          </>
        )}
        <Failure error={error} />
        <div className="cluster plan-actions">
          <Button onClick={singleClick(cancel)}>{t(discarding ? 'plan.edit.discard' : 'plan.edit.cancel')}</Button>
          {document && (
            <Button look="primary" disabled={saving} onClick={singleClick(() => void save(document.version))}>
              {t(isOutdated ? 'plan.edit.overwrite' : 'plan.edit.save')}
            </Button>
          )}
        </div>
      </div>
    </>
  )
}
