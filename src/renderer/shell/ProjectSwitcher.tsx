import { Check, ChevronsUpDown, Folder, FolderOpen } from 'lucide-react'
import { DropdownMenu as Menu } from 'radix-ui'
import type { Project } from '@shared/conversation'
import { t } from '@shared/i18n'
import type { Overview } from '@shared/ipc'
import { act } from '../state/app'
import { Dropdown } from '../ui/Dropdown'
import { ActivityMark } from './ActivityMark'

export function ProjectSwitcher({ project, projects }: { project: Project; projects: Overview['projects'] }) {
  const anotherWaits = projects.some(({ id, activity }) => id !== project.id && activity === 'waiting')
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger
        className="item project"
        title={project.root}
        aria-label={t('ui.switchProject', { project: project.name })}
      >
        <Folder aria-hidden />
        <span className="clip">{project.name}</span>
        <ChevronsUpDown aria-hidden />
        {anotherWaits && <ActivityMark activity="waiting" />}
      </Menu.Trigger>
      <Dropdown align="start">
        {projects.map(({ id, name, root, activity }) => (
          <Menu.Item key={id} className="item" onSelect={() => act('project.open', { projectId: id })}>
            <div className="grow">
              <div className="clip">{name}</div>
              <div className="clip muted small">{root}</div>
            </div>
            {activity !== 'done' && <ActivityMark activity={activity} />}
            {id === project.id && <Check aria-hidden />}
          </Menu.Item>
        ))}
        <Menu.Separator className="menu-separator" />
        <Menu.Item className="item" onSelect={() => act('project.pick', undefined)}>
          <FolderOpen aria-hidden />
          {t('ui.openFolder')}
        </Menu.Item>
      </Dropdown>
    </Menu.Root>
  )
}
