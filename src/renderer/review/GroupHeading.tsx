import './undo.css'
import { useMemo, type ReactNode } from 'react'
import { t } from '@shared/i18n'
import type { Review } from '@shared/review'
import { CommandText } from '../terminal/CommandText'
import { visible } from '../ui/text'
import { groupFiles } from './undo-groups'

const GroupHeading = ({ commands, endsDoubt }: { commands: string[]; endsDoubt: boolean }) => (
  <div className="command-heading">
    {endsDoubt && <h3>{t('preview.otherChanges')}</h3>}
    {commands.map((command) => (
      <p key={command} className="clip" title={visible(command)}>
        <CommandText command={command} />
      </p>
    ))}
    {commands.length > 0 && <p className="muted small">{t('preview.command')}</p>}
  </div>
)

/** A review's files in the order of its list, doubtful ones first, with the heading above each group's first path. */
export function useGroupedFiles({ files, undo }: Review) {
  return useMemo(() => {
    const { doubtful, others } = groupFiles(files, undo)
    const groups = [...doubtful, ...others]
    const headings = new Map<string, ReactNode>()
    for (const group of groups) {
      const [first] = group.files
      const endsDoubt = doubtful.length > 0 && group === others[0]
      if (first && (endsDoubt || group.commands.length > 0))
        headings.set(first.path, <GroupHeading commands={group.commands} endsDoubt={endsDoubt} />)
    }
    return { files: groups.flatMap((group) => group.files), headings }
  }, [files, undo])
}
