import { memo, type MouseEvent, type ReactNode } from 'react'
import { t } from '@shared/i18n'
import { act, useApp } from '../state/app'
import { splitPlaces, type Place } from './places'

export function openPlace(place: Place): void {
  const conversationId = useApp.getState().transcript?.conversationId
  act('editor.open', { conversationId, ...place })
}

/** Without children, it reads `path:line`. */
export function PlaceLink({ place, children }: { place: Place; children?: ReactNode }) {
  function open(event: MouseEvent) {
    event.preventDefault()
    openPlace(place)
  }
  const name = place.line ? `${place.path}:${place.line}` : place.path
  return (
    <a
      href="#"
      className="place"
      title={t('conversation.openInEditor', { place: name })}
      draggable={false}
      onClick={open}
    >
      {children ?? name}
    </a>
  )
}

/** Plain text in which every `path:line` opens in the editor. */
export const Linked = memo(function Linked({ text }: { text: string }) {
  return splitPlaces(text).map(({ text, place }, index) =>
    place ? (
      <PlaceLink key={index} place={place}>
        {text}
      </PlaceLink>
    ) : (
      text
    ),
  )
})
