import './settings.css'
import { Cpu, Monitor, Moon, Palette, Sun, X } from 'lucide-react'
import { Dialog, RadioGroup, Tabs } from 'radix-ui'
import { useState } from 'react'
import { t, type Phrase } from '@shared/i18n'
import type { Overview } from '@shared/ipc'
import { focusComposer } from '../conversation/focus'
import { setSettingsOpen } from '../state/layout'
import { IconButton } from '../ui/Button'
import { Callout } from '../ui/Callout'
import { ModelForm } from './ModelForm'

const themes = [
  { theme: 'system', Icon: Monitor },
  { theme: 'light', Icon: Sun },
  { theme: 'dark', Icon: Moon },
] as const

function ThemeChoice({ current }: { current: Overview['theme'] }) {
  const [error, setError] = useState<Phrase>()

  async function choose(value: string) {
    const theme = themes.find((choice) => choice.theme === value)?.theme ?? current
    const outcome = await window.outrigger.request('theme.save', { theme })
    setError(outcome.ok ? undefined : outcome.error)
  }

  return (
    <>
      <RadioGroup.Root
        className="themes"
        aria-label={t('ui.theme')}
        value={current}
        onValueChange={(value) => void choose(value)}
      >
        {themes.map(({ theme, Icon }) => (
          <RadioGroup.Item key={theme} value={theme}>
            <Icon aria-hidden />
            {t(`ui.theme.${theme}`)}
          </RadioGroup.Item>
        ))}
      </RadioGroup.Root>
      {error && <Callout level="error" text={error} />}
    </>
  )
}

export default function SettingsDialog({ overview }: { overview: Overview }) {
  return (
    <Dialog.Root open onOpenChange={setSettingsOpen}>
      <Dialog.Portal>
        <Dialog.Overlay className="settings-scrim" />
        <Dialog.Content className="settings" aria-describedby={undefined} onCloseAutoFocus={focusComposer}>
          <div className="bar">
            <Dialog.Title className="grow">{t('ui.settings')}</Dialog.Title>
            <IconButton icon={X} label={t('ui.close')} onClick={() => setSettingsOpen(false)} />
          </div>
          <Tabs.Root className="settings-body" defaultValue="models" orientation="vertical">
            <Tabs.List className="settings-tabs" aria-label={t('ui.settings')}>
              <Tabs.Trigger className="item" value="models">
                <Cpu aria-hidden />
                {t('ui.models')}
              </Tabs.Trigger>
              <Tabs.Trigger className="item" value="appearance">
                <Palette aria-hidden />
                {t('ui.appearance')}
              </Tabs.Trigger>
            </Tabs.List>
            <div className="settings-page stack">
              {overview.settingsProblems.map((problem, index) => (
                <Callout key={index} {...problem} />
              ))}
              <Tabs.Content value="models" tabIndex={-1}>
                <div className="stack">
                  <div>
                    <h3>{t('ui.models.connect')}</h3>
                    <p className="muted">{t('ui.models.connectHint')}</p>
                  </div>
                  <ModelForm model={overview.model} />
                </div>
              </Tabs.Content>
              <Tabs.Content value="appearance" tabIndex={-1}>
                <div className="stack">
                  <h3>{t('ui.theme')}</h3>
                  <ThemeChoice current={overview.theme} />
                </div>
              </Tabs.Content>
              <p className="settings-file muted small">{t('ui.settingsFile', { file: overview.settingsFile })}</p>
            </div>
          </Tabs.Root>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  )
}
