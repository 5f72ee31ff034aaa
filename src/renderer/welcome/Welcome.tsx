import './welcome.css'
import { Cloud, Cpu, Folder, FolderOpen, Settings } from 'lucide-react'
import { Tabs } from 'radix-ui'
import { useState } from 'react'
import { t } from '@shared/i18n'
import type { Notice, Overview } from '@shared/ipc'
import { BuiltinModels } from '../settings/BuiltinModels'
import { FoundKeys, ModelForm } from '../settings/ModelForm'
import { Notices } from '../shell/Notices'
import { act, useApp } from '../state/app'
import { setSettingsOpen } from '../state/layout'
import { Button, IconButton } from '../ui/Button'
import icon from '../ui/logo.svg'

export const Logo = () => <img className="logo" src={icon} alt="" />

/** The first run's card: a hosted model or a server, and the built-in one beside them. */
export function ModelSetup({ model, onSaved }: { model?: string; onSaved?: (report: Notice) => void }) {
  const [picked, setPicked] = useState<string>()
  const isBuiltin = useApp(({ download }) => download !== undefined) || model?.startsWith('builtin/')
  return (
    <Tabs.Root asChild value={picked ?? (isBuiltin ? 'builtin' : 'hosted')} onValueChange={setPicked}>
      <section className="card stack">
        <h2>{t('ui.models.connect')}</h2>
        <Tabs.List className="model-ways" aria-label={t('local.ways')}>
          <Tabs.Trigger className="item" value="hosted">
            <Cloud aria-hidden />
            {t('local.way.hosted')}
          </Tabs.Trigger>
          <Tabs.Trigger className="item" value="builtin">
            <Cpu aria-hidden />
            {t('local.way.builtin')}
          </Tabs.Trigger>
        </Tabs.List>
        <Tabs.Content value="hosted" tabIndex={-1}>
          <div className="stack">
            <p className="muted">{t('ui.models.connectHint')}</p>
            <FoundKeys model={model} />
            <ModelForm model={model} onSaved={onSaved} />
          </div>
        </Tabs.Content>
        <Tabs.Content value="builtin" tabIndex={-1}>
          <div className="stack">
            <p className="muted">{t('local.hint')}</p>
            <BuiltinModels model={model} />
          </div>
        </Tabs.Content>
      </section>
    </Tabs.Root>
  )
}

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
