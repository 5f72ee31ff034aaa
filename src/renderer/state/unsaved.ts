import { create } from 'zustand'

const useValues = create<Record<string, unknown>>(() => ({}))

/** Like `useState`, but what the user has typed outlives the component. It is never written to disk. */
export function useUnsaved<Value>(key: string, initial: Value): [Value, (change: (current: Value) => Value) => void] {
  const valueIn = (values: Record<string, unknown>) => values[key] as Value | undefined
  const value = useValues(valueIn) ?? initial
  return [value, (change) => useValues.setState((values) => ({ [key]: change(valueIn(values) ?? initial) }))]
}
