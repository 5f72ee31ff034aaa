import type { Project } from '@shared/conversation'
import { t } from '@shared/i18n'
import { useAnswer } from '../state/answer'
import { useStoredVersion } from '../state/stored'
import { Failure } from '../ui/Callout'

export function Waking({ project }: { project: Project }) {
  const answer = useAnswer('memory.waking', { projectId: project.id }, `${project.id} ${useStoredVersion()}`)
  return (
    <section className="waking" aria-label={t('memoryWindow.waking')}>
      <h2 className="muted small">{t('memoryWindow.wakesWith', { project: project.name })}</h2>
      {answer?.ok && <pre tabIndex={0}>{answer.value || t('memoryWindow.wakesEmpty')}</pre>}
      {answer?.ok === false && <Failure error={answer.error} />}
    </section>
  )
}
