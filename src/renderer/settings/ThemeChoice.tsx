import { Monitor, Moon, Sun } from 'lucide-react'
import { RadioGroup } from 'radix-ui'
import { t } from '@shared/i18n'
import type { Overview } from '@shared/ipc'
import { useRequest } from '../state/request'
import { Callout } from '../ui/Callout'
import { Origin } from './Origin'

export const themes = [
  { theme: 'system', Icon: Monitor },
  { theme: 'light', Icon: Sun },
  { theme: 'dark', Icon: Moon },
] as const

export function ThemeChoice({ overview }: { overview: Overview }) {
  const { error, request } = useRequest()
  const choose = (value: string) =>
    void request('settings.change', { path: ['theme'], value: themes.find(({ theme }) => theme === value)?.theme })

  return (
    <>
      <RadioGroup.Root
        className="themes"
        aria-label={t('ui.section.theme')}
        value={overview.theme}
        onValueChange={choose}
      >
        {themes.map(({ theme, Icon }) => (
          <RadioGroup.Item key={theme} value={theme}>
            <Icon aria-hidden />
            {t(`ui.theme.${theme}`)}
          </RadioGroup.Item>
        ))}
      </RadioGroup.Root>
      <Origin source={overview.settings.sources.theme} />
      {error && <Callout level="error" text={error} />}
    </>
  )
}
