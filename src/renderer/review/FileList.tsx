import './review.css'
import { FileDiff as FileChanged, FileMinus, FilePlus, FileSymlink, Folder } from 'lucide-react'
import { Virtuoso } from 'react-virtuoso'
import { t } from '@shared/i18n'
import type { FileDiff } from '@shared/views'

const icons = { changed: FileChanged, created: FilePlus, removed: FileMinus, moved: FileSymlink }

function kindOf({ movedFrom, before, after }: FileDiff): keyof typeof icons {
  if (movedFrom) return 'moved'
  if (before.kind === 'absent') return 'created'
  return after.kind === 'absent' ? 'removed' : 'changed'
}

/** Beyond this, only the rows in sight are drawn. */
const LONG = 100

interface Props {
  files: FileDiff[]
  selected?: string
  onSelect: (path: string) => void
}

export function FileList({ files, selected, onSelect }: Props) {
  function row(file: FileDiff) {
    const kind = kindOf(file)
    const Icon = file.before.kind === 'folder' || file.after.kind === 'folder' ? Folder : icons[kind]
    return (
      <button
        className="item"
        aria-current={file.path === selected}
        title={file.path}
        onClick={() => onSelect(file.path)}
      >
        <Icon aria-hidden />
        <span className="file-path">{file.path}</span>
        <span className="file-kind clip muted small">
          {kind !== 'changed' && t(`ui.file.${kind}`, { from: file.movedFrom ?? '' })}
        </span>
        {file.added > 0 && <span className="count added">+{file.added}</span>}
        {file.removed > 0 && <span className="count removed">−{file.removed}</span>}
      </button>
    )
  }

  if (files.length > LONG) {
    return (
      <div className="files long" role="group" aria-label={t('ui.review.files')}>
        <Virtuoso data={files} increaseViewportBy={120} itemContent={(_index, file) => row(file)} />
      </div>
    )
  }
  return (
    <ul className="files plain-list" aria-label={t('ui.review.files')}>
      {files.map((file) => (
        <li key={file.path}>{row(file)}</li>
      ))}
    </ul>
  )
}
