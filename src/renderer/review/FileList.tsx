import './review.css'
import { FileDiff as FileChanged, FileMinus, FilePlus, FileSymlink } from 'lucide-react'
import { t } from '@shared/i18n'
import type { FileDiff } from '@shared/views'

const icons = { changed: FileChanged, created: FilePlus, removed: FileMinus, moved: FileSymlink }

function kindOf({ movedFrom, before, after }: FileDiff): keyof typeof icons {
  if (movedFrom) return 'moved'
  if (before.kind === 'absent') return 'created'
  return after.kind === 'absent' ? 'removed' : 'changed'
}

export function FileList({
  files,
  selected,
  onSelect,
}: {
  files: FileDiff[]
  selected?: string
  onSelect: (path: string) => void
}) {
  return (
    <ul className="files plain-list" aria-label={t('ui.review.files')}>
      {files.map((file) => {
        const kind = kindOf(file)
        const Icon = icons[kind]
        return (
          <li key={file.path}>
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
          </li>
        )
      })}
    </ul>
  )
}
