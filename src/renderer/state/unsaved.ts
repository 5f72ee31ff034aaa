import { create } from 'zustand'

/** A copy with `key` set. Without a value the key goes, so that a store keeps nothing of what is over. */
export function withKey<Value>(record: Record<string, Value>, key: string, value?: Value): Record<string, Value> {
  const { [key]: _old, ...others } = record
  return value === undefined ? others : { ...others, [key]: value }
}

const useValues = create<Record<string, unknown>>(() => ({}))

/** Like `useState`, but what the user has typed outlives the component. It is never written to disk. */
export function useUnsaved<Value>(key: string, initial: Value): [Value, (change: (current: Value) => Value) => void] {
  const valueIn = (values: Record<string, unknown>) => values[key] as Value | undefined
  const value = useValues(valueIn) ?? initial
  return [
    value,
    (change) => useValues.setState((values) => withKey(values, key, change(valueIn(values) ?? initial)), true),
  ]
}

/** Drops the values whose keys start with `ID:`, once that question or review is over. */
export function forgetUnsaved(id: string): void {
  useValues.setState(
    (values) => Object.fromEntries(Object.entries(values).filter(([key]) => !key.startsWith(`${id}:`))),
    true,
  )
}
