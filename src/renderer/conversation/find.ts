import { create } from 'zustand'
import { useApp } from '../state/app'
import { reveal } from './reveal'

/** `openings` counts the requests, as a second one puts the focus back in the field. It is 0 while closed. */
export const useFind = create<{ openings: number }>(() => ({ openings: 0 }))

export function openFind(): void {
  if (useApp.getState().transcript) useFind.setState(({ openings }) => ({ openings: openings + 1 }))
}

export function closeFind(): void {
  useFind.setState({ openings: 0 })
  void reveal(undefined)
}
