import { FolderInput, Globe, MessageSquareText, Pencil, Pin, PinOff, Trash2 } from 'lucide-react'
import { Fragment, useRef, useState } from 'react'
import type { Project } from '@shared/conversation'
import { phrase, t } from '@shared/i18n'
import type { NoteChange, NoteHit, Snippet } from '@shared/memory'
import { Button, IconButton, singleClick } from '../ui/Button'
import { formatDate } from '../ui/format'
import { attempt, focusSearch, report } from './actions'
import { NoteForm } from './NoteForm'

export function projectName(projects: Project[], id?: number): string {
  if (id === undefined) return t('memoryWindow.global')
  const project = projects.find((known) => known.id === id)
  if (!project) return t('memoryWindow.otherProject')
  return projects.some((other) => other !== project && other.name === project.name) ? project.root : project.name
}

export const MarkedText = ({ text, marks }: Snippet) => (
  <>
    {marks.map(([start, end], index) => (
      <Fragment key={start}>
        {text.slice(marks[index - 1]?.[1] ?? 0, start)}
        <mark>{text.slice(start, end)}</mark>
      </Fragment>
    ))}
    {text.slice(marks.at(-1)?.[1] ?? 0)}
  </>
)

interface Props extends NoteHit {
  projects: Project[]
  /** Where a global note can move to. */
  project?: Project
}

export function NoteItem({ note, marks, projects, project }: Props) {
  const { id, text, pinned, earlier, conversationId } = note
  const [editing, setEditing] = useState(false)
  const item = useRef<HTMLLIElement>(null)
  const apply = (change: NoteChange) => attempt('note.change', { id, change })
  // The list reorders after a change, which puts another note under the pointer.
  const applies = (change: NoteChange) => singleClick(() => void apply(change))

  async function forget(): Promise<void> {
    if (!(await apply({ action: 'forget' })).ok) return
    report({ level: 'info', text: phrase('memoryWindow.forgot'), forgotten: id })
    focusSearch()
  }

  const facts = [pinned && t('memoryWindow.pinned'), projectName(projects, note.projectId), formatDate(note.updatedAt)]
  return (
    <li ref={item} className="note" tabIndex={-1} data-stop>
      {editing ? (
        <NoteForm
          initial={text}
          save={(edited) => window.outrigger.request('note.change', { id, change: { action: 'edit', text: edited } })}
          onClose={() => {
            setEditing(false)
            item.current?.focus()
          }}
        />
      ) : (
        <>
          <p className="note-text" dir="auto">
            <MarkedText text={text} marks={marks} />
          </p>
          <div className="note-facts">
            <span className="grow clip muted small">{facts.filter(Boolean).join(' · ')}</span>
            {conversationId && (
              <IconButton
                icon={MessageSquareText}
                label={t('memoryWindow.source')}
                onClick={() => void attempt('memory.show', { conversationId })}
              />
            )}
            {note.forgotten ? (
              <Button onClick={applies({ action: 'restore' })}>{t('memoryWindow.restore')}</Button>
            ) : (
              <>
                <IconButton icon={Pencil} label={t('memoryWindow.edit')} onClick={() => setEditing(true)} />
                <IconButton
                  icon={pinned ? PinOff : Pin}
                  label={t(pinned ? 'memoryWindow.unpin' : 'memoryWindow.pin')}
                  onClick={applies({ action: 'pin', pinned: !pinned })}
                />
                {note.scope === 'project' ? (
                  <IconButton icon={Globe} label={t('memoryWindow.makeGlobal')} onClick={applies({ action: 'move' })} />
                ) : (
                  project && (
                    <IconButton
                      icon={FolderInput}
                      label={t('memoryWindow.moveTo', { project: project.name })}
                      onClick={applies({ action: 'move', projectId: project.id })}
                    />
                  )
                )}
                <IconButton icon={Trash2} label={t('memoryWindow.forget')} onClick={singleClick(() => void forget())} />
              </>
            )}
          </div>
        </>
      )}
      {earlier.length > 0 && (
        <details className="muted small">
          <summary>{t('memoryWindow.earlier', { count: earlier.length })}</summary>
          {earlier.map((version, index) => (
            <p
              key={index}
              className="note-text"
              dir="auto"
              title={t('memoryWindow.until', { date: formatDate(version.until) })}
            >
              {version.text}
            </p>
          ))}
        </details>
      )}
    </li>
  )
}
