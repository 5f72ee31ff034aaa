import { create } from 'zustand'

/** Rises whenever notes, conversations or documents may have changed. What was asked for earlier is then asked for again. */
export const useStoredVersion = create<number>(() => 0)

export const noticeStored = (): void => useStoredVersion.setState((version) => version + 1)
