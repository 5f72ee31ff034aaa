import type { LucideIcon } from 'lucide-react'
import { RadioGroup } from 'radix-ui'
import type { ValueChange } from '@shared/setting-changes'
import { useRequest } from '../state/request'
import { Failure } from '../ui/Callout'

interface Tile {
  value: string
  text: string
  Icon?: LucideIcon
}

interface Props {
  name: 'theme' | 'locale'
  label: string
  tiles: Tile[]
  chosen: string
}

/** A setting whose few values are all in sight. */
export function TileChoice({ name, label, tiles, chosen }: Props) {
  const { error, request } = useRequest()
  // The tiles are the values of this setting, and the channel's schema checks the pair again.
  const choose = (value: string) => void request('settings.change', { path: [name], value } as ValueChange)
  return (
    <>
      <RadioGroup.Root className="tiles" aria-label={label} value={chosen} onValueChange={choose}>
        {tiles.map(({ value, text, Icon }) => (
          <RadioGroup.Item key={value} value={value}>
            {Icon && <Icon aria-hidden />}
            {text}
          </RadioGroup.Item>
        ))}
      </RadioGroup.Root>
      <Failure error={error} />
    </>
  )
}
