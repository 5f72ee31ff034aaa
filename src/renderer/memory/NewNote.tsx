import { useState } from 'react'
import type { Project } from '@shared/conversation'
import { t } from '@shared/i18n'
import { NoteForm } from './NoteForm'

export function NewNote({
  project,
  onSaved,
  onClose,
}: {
  project?: Project
  onSaved: () => void
  onClose: () => void
}) {
  const [scope, setScope] = useState('project')
  async function save(text: string) {
    const projectId = scope === 'project' ? project?.id : undefined
    const outcome = await window.outrigger.request('note.add', { text, projectId })
    if (outcome.ok) onSaved()
    return outcome
  }
  return (
    <NoteForm save={save} onClose={onClose}>
      <select
        className="input"
        aria-label={t('memoryWindow.scope')}
        value={scope}
        onChange={({ target }) => setScope(target.value)}
      >
        {project && <option value="project">{project.name}</option>}
        <option value="global">{t('memoryWindow.global')}</option>
      </select>
    </NoteForm>
  )
}
