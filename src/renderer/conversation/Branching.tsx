import { ChevronLeft, ChevronRight, GitFork } from 'lucide-react'
import { use, useEffect, useRef } from 'react'
import { t } from '@shared/i18n'
import { act, request } from '../state/app'
import { IconButton, singleClick } from '../ui/Button'
import { ListContext } from './context'
import { reveal, useTarget } from './find'

export function ForkButton({ entryId }: { entryId: number }) {
  const { conversationId } = use(ListContext)
  const fork = singleClick(() => act('conversation.fork', { conversationId, entryId }))
  return <IconButton icon={GitFork} label={t('conversation.fork')} onClick={fork} />
}

export function BranchSwitcher({ entryId, branches }: { entryId: number; branches: number[] }) {
  const { conversationId, idle } = use(ListContext)
  const group = useRef<HTMLDivElement>(null)
  const at = branches.indexOf(entryId)
  const position = { at: at + 1, total: branches.length }

  // A switch may draw the list anew, and the keyboard should not lose its place.
  const focus = useTarget(({ target }) => (target?.entryId === entryId ? target.focus : undefined))
  useEffect(() => {
    if (focus && document.activeElement === document.body) {
      group.current?.querySelector<HTMLElement>(`[name=${focus}]`)?.focus({ preventScroll: true })
    }
  }, [focus])

  function arrow(name: 'previous' | 'next', to?: number) {
    async function show() {
      if (to === undefined) return
      const outcome = await request('conversation.branch', { conversationId, entryId: to })
      if (outcome.ok) await reveal({ entryId: to, focus: name })
    }
    return (
      <IconButton
        name={name}
        icon={name === 'next' ? ChevronRight : ChevronLeft}
        label={t(`conversation.branch.${name}`)}
        aria-disabled={to === undefined}
        onClick={() => void show()}
      />
    )
  }

  return (
    <div ref={group} className="branches" role="group" aria-label={t('conversation.branch', position)}>
      {idle && arrow('previous', branches[at - 1])}
      <span>{t('conversation.branch.position', position)}</span>
      {idle && arrow('next', branches[at + 1])}
    </div>
  )
}
