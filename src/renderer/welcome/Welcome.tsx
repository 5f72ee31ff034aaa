import './welcome.css'
import { Folder, FolderOpen, Settings } from 'lucide-react'
import { t } from '@shared/i18n'
import type { Overview } from '@shared/ipc'
import { Notices } from '../shell/Notices'
import { act } from '../state/app'
import { setSettingsOpen } from '../state/layout'
import { Button, IconButton } from '../ui/Button'
import { Logo } from '../ui/Logo'
import { ModelSetup } from './ModelSetup'

export function Welcome({ overview }: { overview: Overview }) {
  return (
    <main className="welcome">
      <div className="welcome-content">
        <header className="cluster">
          <Logo />
          <div className="grow">
            <h1>{t('ui.welcome.title')}</h1>
            <p className="muted">{t('ui.welcome.lead')}</p>
          </div>
          <IconButton icon={Settings} label={t('ui.settings')} onClick={() => setSettingsOpen(true)} />
        </header>
        <Notices overview={overview} />
        <section className="card stack">
          <div className="cluster">
            <div className="grow">
              <h2>{t('ui.welcome.folder')}</h2>
              <p className="muted">{t('ui.welcome.folderHint')}</p>
            </div>
            <Button look="primary" onClick={() => act('project.pick', undefined)}>
              <FolderOpen aria-hidden />
              {t('ui.openFolder')}
            </Button>
          </div>
          {overview.projects.length > 0 && (
            <ul className="plain-list welcome-recent" aria-label={t('ui.welcome.recent')}>
              {overview.projects.slice(0, 5).map(({ id, name, root }) => (
                <li key={id}>
                  <button className="item" onClick={() => act('project.open', { projectId: id })}>
                    <Folder aria-hidden />
                    <span className="clip">{name}</span>
                    <span className="grow clip muted small">{root}</span>
                  </button>
                </li>
              ))}
            </ul>
          )}
        </section>
        <ModelSetup model={overview.model} />
      </div>
    </main>
  )
}
