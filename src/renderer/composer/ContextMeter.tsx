import { Popover } from 'radix-ui'
import type { ContextUse, Entry } from '@shared/conversation'
import { t } from '@shared/i18n'
import { addUsage, NO_USAGE, tokensIn } from '@shared/usage'
import { useApp } from '../state/app'
import { Button } from '../ui/Button'
import { formatCost, formatTokens } from '../ui/format'
import { PopoverPanel } from '../ui/PopoverPanel'
import { compact } from './slash-commands'

const parts = ['prompt', 'tools', 'messages', 'results'] as const
const NEARLY_FULL = 0.7

const contextOf = (entry?: Entry): ContextUse | undefined => (entry && 'context' in entry ? entry.context : undefined)

const Figure = ({ name, value, part }: { name: string; value: string; part?: string }) => (
  <div className="cluster">
    <dt className="grow cluster">
      {part && <i className="meter-swatch" data-part={part} />}
      {name}
    </dt>
    <dd>{value}</dd>
  </div>
)

export function ContextMeter({ idle }: { idle: boolean }) {
  const conversationId = useApp(({ transcript }) => transcript?.conversationId)
  const context = useApp(({ transcript }) => contextOf(transcript?.entries.findLast(contextOf)))
  const usage = useApp(({ transcript }) => transcript?.usage)
  if (!context) return null

  const turns = Object.values(usage ?? {})
  const total = turns.reduce(addUsage, NO_USAGE)
  const unpriced = turns.some((turn) => turn.costUsd === undefined && turn.inputTokens + turn.outputTokens > 0)
  const costOf = (dollars: number): string =>
    unpriced ? t('meter.atLeast', { cost: formatCost(dollars) }) : formatCost(dollars)
  const used = tokensIn(context)
  const share = Math.min(1, used / context.window)
  const percent = share.toLocaleString(undefined, { style: 'percent' })
  const cost = total.costUsd ? costOf(total.costUsd) : undefined
  const label = t('meter.label', { percent })
  return (
    <Popover.Root>
      <Popover.Trigger className="button quiet small meter" data-full={share >= NEARLY_FULL} title={label}>
        <svg viewBox="0 0 16 16" aria-hidden>
          <circle cx="8" cy="8" r="6" />
          <circle cx="8" cy="8" r="6" pathLength="1" strokeDasharray={`${share} 1`} />
        </svg>
        <span className="unseen">{label}</span>
        <span aria-hidden>{percent}</span> {cost && <span className="footer-extra">{cost}</span>}
      </Popover.Trigger>
      <PopoverPanel className="meter-details stack" aria-label={t('meter.title')} side="top" align="end">
        <div className="cluster">
          <h3 className="grow">{t('meter.title')}</h3>
          <span className="muted small">
            {t('meter.of', { used: formatTokens(used), window: formatTokens(context.window) })}
          </span>
        </div>
        <div className="meter-bar" aria-hidden>
          {parts.map((part) => (
            <i key={part} data-part={part} style={{ width: `${(100 * context[part]) / context.window}%` }} />
          ))}
        </div>
        <dl>
          {parts.map((part) => (
            <Figure key={part} part={part} name={t(`meter.${part}`)} value={context[part].toLocaleString()} />
          ))}
          <Figure part="free" name={t('meter.free')} value={Math.max(0, context.window - used).toLocaleString()} />
        </dl>
        <h3>{t('meter.total')}</h3>
        <dl>
          <Figure name={t('meter.input')} value={total.inputTokens.toLocaleString()} />
          {!!total.cachedTokens && <Figure name={t('meter.cached')} value={total.cachedTokens.toLocaleString()} />}
          <Figure name={t('meter.output')} value={total.outputTokens.toLocaleString()} />
          <Figure
            name={t('meter.cost')}
            value={total.costUsd === undefined ? t('meter.unpriced') : costOf(total.costUsd)}
          />
        </dl>
        {unpriced && total.costUsd !== undefined && <p className="muted small">{t('meter.partlyPriced')}</p>}
        <div className="cluster">
          <p className="grow muted small">{t('meter.hint')}</p>
          <Popover.Close asChild>
            <Button disabled={!idle} onClick={() => compact(conversationId)}>
              {t('meter.compact')}
            </Button>
          </Popover.Close>
        </div>
      </PopoverPanel>
    </Popover.Root>
  )
}
