import { RadioGroup } from 'radix-ui'
import { t } from '@shared/i18n'
import type { Overview } from '@shared/ipc'
import { useRequest } from '../state/request'
import { Callout } from '../ui/Callout'

export const locales = ['system', 'en', 'zh-CN'] as const

export function LanguageChoice({ overview }: { overview: Overview }) {
  const { error, request } = useRequest()
  const choose = (value: string) =>
    void request('settings.change', { path: ['locale'], value: locales.find((locale) => locale === value) })

  return (
    <>
      <RadioGroup.Root
        className="themes"
        aria-label={t('ui.section.language')}
        value={overview.locale}
        onValueChange={choose}
      >
        {locales.map((locale) => (
          <RadioGroup.Item key={locale} value={locale}>
            {t(`ui.language.${locale}`)}
          </RadioGroup.Item>
        ))}
      </RadioGroup.Root>
      {error && <Callout level="error" text={error} />}
    </>
  )
}
