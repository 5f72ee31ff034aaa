import { Popover } from 'radix-ui'
import { useState } from 'react'
import { t } from '@shared/i18n'
import { useVerdict, useWantedChecks } from '../state/checks'
import type { ListedConversation } from '../state/drafts'
import { Button } from '../ui/Button'
import { PopoverPanel } from '../ui/PopoverPanel'
import { Spinner } from '../ui/Spinner'
import { briefStandingOf, StandingIcon } from './standing'
import { VerdictPanel } from './VerdictPanel'

/** The verdict in a few words, for a draft's bar or a review's. The output opens over the page, to leave the diff its room. */
export function VerdictButton({ conversation, scope }: { conversation: ListedConversation; scope?: string }) {
  const wanted = useWantedChecks(conversation)
  const { verdict, isCurrent } = useVerdict()
  const [showsOutput, setShowsOutput] = useState(true)
  if (!verdict && wanted.length === 0) return null
  const standing = briefStandingOf(verdict, wanted)
  return (
    <Popover.Root>
      <Popover.Trigger asChild>
        <Button look="quiet" className="small verdict-button">
          {isCurrent ? <StandingIcon of={standing} /> : <Spinner />}
          <span className="clip">{t(isCurrent ? `verdict.${standing}` : 'checkMenu.title')}</span>
        </Button>
      </Popover.Trigger>
      <PopoverPanel
        className="verdict-details"
        aria-label={t('verdict.output')}
        side="top"
        align="start"
        sideOffset={8}
      >
        <VerdictPanel place="review" scope={scope} fold={[showsOutput, () => setShowsOutput(!showsOutput)]} />
      </PopoverPanel>
    </Popover.Root>
  )
}
