import { Lightbulb } from 'lucide-react'
import { DropdownMenu as Menu } from 'radix-ui'
import { t } from '@shared/i18n'
import type { Effort } from '@shared/settings'
import { act, useApp } from '../state/app'
import { FooterMenu, FooterOption } from './FooterMenu'

/** Not imported, since the settings schema would slow the first paint. */
const efforts: Effort[] = ['default', 'none', 'low', 'medium', 'high']

export function EffortMenu() {
  const effort = useApp(({ overview }) => overview?.settings.values.reasoningEffort ?? 'default')
  const fromProject = useApp(({ overview }) => overview?.settings.sources.reasoningEffort === 'project')
  const name = t(`effort.${effort}`)
  return (
    <FooterMenu
      className="footer-effort"
      label={t('effort.label', { effort: name })}
      face={
        <>
          <Lightbulb aria-hidden />
          {effort !== 'default' && <span className="footer-extra">{name}</span>}
        </>
      }
      value={effort}
      onChoose={(value) => act('settings.change', { path: ['reasoningEffort'], value })}
    >
      <Menu.Label className="footer-heading muted small">{t('effort.title')}</Menu.Label>
      {efforts.map((one) => (
        <FooterOption key={one} value={one} text={t(`effort.${one}`)} />
      ))}
      <p className="footer-heading muted small">{t(fromProject ? 'effort.fromProject' : 'effort.hint')}</p>
    </FooterMenu>
  )
}
