import type { Project } from '@shared/conversation'
import { t } from '@shared/i18n'
import type { Overview } from '@shared/ipc'
import { FirstOpening } from '../settings/FirstOpening'
import { notify } from '../state/app'
import { appendToUnsent, unsentKey } from '../state/unsent'
import { Button } from '../ui/Button'
import { focusComposer } from '../ui/keys'
import { Logo, ModelSetup } from '../welcome/Welcome'

const starters = ['explain', 'tests', 'review'] as const

export function EmptyConversation({ project, overview }: { project: Project; overview: Overview }) {
  if (!overview.model) {
    return (
      <div className="centered empty">
        <ModelSetup onSaved={notify} />
      </div>
    )
  }

  function start(text: string) {
    appendToUnsent(unsentKey(project.id), text)
    focusComposer()
  }

  return (
    <div className="centered empty">
      {!overview.firstOpening && <Logo />}
      <h2 className="empty-title">{t('ui.empty.title', { project: project.name })}</h2>
      <p className="muted">{t('ui.empty.lead')}</p>
      <div className="cluster empty-starters">
        {starters.map((starter) => (
          <Button key={starter} onClick={() => start(t(`ui.starter.${starter}.text`))}>
            {t(`ui.starter.${starter}`)}
          </Button>
        ))}
      </div>
      {overview.firstOpening && <FirstOpening key={project.id} projectId={project.id} view={overview.settings} />}
    </div>
  )
}
