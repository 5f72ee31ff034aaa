/** A copy with `key` set. Without a value the key goes, so that a store keeps nothing of what is over. */
export function withKey<Value>(record: Record<string, Value>, key: string, value?: Value): Record<string, Value> {
  const { [key]: _old, ...others } = record
  return value === undefined ? others : { ...others, [key]: value }
}
