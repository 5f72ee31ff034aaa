import { Folder, Layers2 } from 'lucide-react'
import { t } from '@shared/i18n'
import { FooterMenu, FooterOption } from '../composer/FooterMenu'
import { useStartsInDraft } from '../state/drafts'

const icons = { folder: Folder, draft: Layers2 }

/** Chooses where a new conversation works. */
export function PlaceMenu({ projectId }: { projectId: number }) {
  const place = useStartsInDraft((choices) => (choices[projectId] ? 'draft' : 'folder'))
  const Icon = icons[place]
  return (
    <FooterMenu
      label={t('draft.place.label', { place: t(`draft.place.${place}`) })}
      face={
        <>
          <Icon aria-hidden />
          <span className="footer-extra">{t(`draft.place.${place}`)}</span>
        </>
      }
      value={place}
      onChoose={(chosen) => useStartsInDraft.setState({ [projectId]: chosen === 'draft' })}
    >
      {(['folder', 'draft'] as const).map((one) => (
        <FooterOption key={one} value={one} text={t(`draft.place.${one}`)} hint={t(`draft.place.${one}.hint`)} />
      ))}
      <p className="footer-heading muted small">{t('draft.place.remembered')}</p>
    </FooterMenu>
  )
}
