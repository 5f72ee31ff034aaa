import './welcome.css'
import { Cloud, Cpu } from 'lucide-react'
import { Tabs } from 'radix-ui'
import { useState } from 'react'
import { t } from '@shared/i18n'
import type { Notice } from '@shared/ipc'
import { BuiltinModels } from '../settings/BuiltinModels'
import { FoundKeys } from '../settings/FoundKeys'
import { ModelForm } from '../settings/ModelForm'
import { useApp } from '../state/app'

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
