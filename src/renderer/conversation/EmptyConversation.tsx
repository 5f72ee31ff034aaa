import type { Project } from '@shared/conversation'
import { t } from '@shared/i18n'
import { ModelForm } from '../settings/ModelForm'
import { notify } from '../state/app'
import { appendToDraft, draftKey } from '../state/drafts'
import { Button } from '../ui/Button'
import { Logo } from '../ui/Logo'
import { focusComposer } from './focus'

const starters = ['explain', 'tests', 'review'] as const

export function EmptyConversation({ project, model }: { project: Project; model?: string }) {
  if (!model) {
    return (
      <div className="centered empty">
        <section className="card stack">
          <div>
            <h2>{t('ui.models.connect')}</h2>
            <p className="muted">{t('ui.models.connectHint')}</p>
          </div>
          <ModelForm onSaved={notify} />
        </section>
      </div>
    )
  }

  function start(text: string) {
    appendToDraft(draftKey(project.id), text)
    focusComposer()
  }

  return (
    <div className="centered empty">
      <Logo />
      <h2 className="empty-title">{t('ui.empty.title', { project: project.name })}</h2>
      <p className="muted">{t('ui.empty.lead')}</p>
      <div className="cluster empty-starters">
        {starters.map((starter) => (
          <Button key={starter} onClick={() => start(t(`ui.starter.${starter}.text`))}>
            {t(`ui.starter.${starter}`)}
          </Button>
        ))}
      </div>
    </div>
  )
}
