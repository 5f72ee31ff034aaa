import type { Project } from '@shared/conversation'
import { t } from '@shared/i18n'
import { formats } from '../ui/locale'

const dates = new Intl.DateTimeFormat(formats, { dateStyle: 'medium', timeStyle: 'short' })

export const formatDate = (time: number): string => dates.format(time)

export function projectName(projects: Project[], id?: number): string {
  if (id === undefined) return t('memoryWindow.global')
  const project = projects.find((known) => known.id === id)
  if (!project) return t('memoryWindow.otherProject')
  return projects.some((other) => other !== project && other.name === project.name) ? project.root : project.name
}
