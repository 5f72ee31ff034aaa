import { Check, Code, DraftingCompass, ListChecks, MessageCircleQuestion, ScanSearch } from 'lucide-react'
import { DropdownMenu as Menu } from 'radix-ui'
import { t } from '@shared/i18n'
import { modes } from '@shared/workflow'
import { withShortcut } from '../shell/keys'
import { chooseMode, useMode } from '../state/mode'
import { FooterMenu } from './FooterMenu'

const icons = { code: Code, ask: MessageCircleQuestion, design: DraftingCompass, plan: ListChecks, review: ScanSearch }

export function ModeMenu({ draftKey, running }: { draftKey: string; running: boolean }) {
  const mode = useMode(draftKey)
  const Icon = icons[mode]
  return (
    <FooterMenu
      className="footer-mode"
      label={t('modeMenu.label', { mode: t(`mode.${mode}`) })}
      face={
        <>
          <Icon aria-hidden />
          <span className={mode === 'code' ? 'footer-extra' : undefined}>{t(`mode.${mode}`)}</span>
        </>
      }
      value={mode}
      onChoose={(chosen) => chooseMode(draftKey, chosen)}
    >
      {modes.map((one) => (
        <Menu.RadioItem key={one} className="item" value={one} disabled={running}>
          <span className="grow">
            {t(`mode.${one}`)} <span className="footer-hint muted small">{t(`modeMenu.${one}`)}</span>
          </span>
          <Menu.ItemIndicator asChild>
            <Check aria-hidden />
          </Menu.ItemIndicator>
        </Menu.RadioItem>
      ))}
      <p className="footer-heading muted small">
        {running ? t('modeMenu.running') : withShortcut(t('do.nextMode'), 'nextMode')}
      </p>
    </FooterMenu>
  )
}
