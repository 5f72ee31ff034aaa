import { Code, DraftingCompass, ListChecks, MessageCircleQuestion, ScanSearch } from 'lucide-react'
import { t } from '@shared/i18n'
import { modes } from '@shared/workflow'
import { withShortcut } from '../shell/keys'
import { chooseMode, useMode } from '../state/mode'
import { FooterMenu, FooterOption } from './FooterMenu'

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
        <FooterOption key={one} value={one} text={t(`mode.${one}`)} hint={t(`modeMenu.${one}`)} disabled={running} />
      ))}
      <p className="footer-heading muted small">
        {running ? t('modeMenu.running') : withShortcut(t('do.nextMode'), 'nextMode')}
      </p>
    </FooterMenu>
  )
}
