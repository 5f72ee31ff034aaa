// Formats numbers, names and images for the window.
import type { Usage } from '@shared/conversation'
import { t, type Language } from '@shared/i18n'
import type { Image } from '@shared/views'

// The main process writes the language into the page, and reloads it on a change.
export const pageLanguage = document.documentElement.lang as Language

/** The locale of dates and numbers. In English they follow the system's region. */
export const formats = pageLanguage === 'en' ? undefined : pageLanguage

const seconds = new Intl.NumberFormat(formats, {
  style: 'unit',
  unit: 'second',
  unitDisplay: 'narrow',
  maximumFractionDigits: 1,
})

export function formatDuration(ms: number): string {
  if (ms < 60_000) return seconds.format(ms / 1000)
  const whole = Math.round(ms / 1000)
  const parts = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60, whole % 60].slice(whole < 3600 ? 1 : 0)
  return parts.map((part, index) => String(part).padStart(index === 0 ? 1 : 2, '0')).join(':')
}

const dateAndTime = new Intl.DateTimeFormat(formats, { dateStyle: 'medium', timeStyle: 'short' })

export const formatDate = (time: number): string => dateAndTime.format(time)

export function formatSize(bytes: number): string {
  if (bytes < 1000) return t('ui.bytes', { count: bytes })
  const [unit, factor] = bytes < 1e6 ? ['kilobyte', 1e3] : bytes < 1e9 ? ['megabyte', 1e6] : ['gigabyte', 1e9]
  return (bytes / factor).toLocaleString(formats, { style: 'unit', unit, maximumFractionDigits: 1 })
}

const compact = new Intl.NumberFormat(formats, { notation: 'compact', maximumFractionDigits: 1 })

export const formatTokens = (count: number): string => compact.format(count)

/** A cost under a cent keeps its digits, so that it never reads as free. */
export const formatCost = (dollars: number): string =>
  dollars.toLocaleString(formats, {
    style: 'currency',
    currency: 'USD',
    ...(dollars > 0 && dollars < 0.01 && { maximumSignificantDigits: 2 }),
  })

const withCost = (text: string, { costUsd }: Usage): string =>
  costUsd ? t('usage.withCost', { text, cost: formatCost(costUsd) }) : text

export const usageInShort = (usage: Usage): string =>
  withCost(t('usage.short', { tokens: formatTokens(usage.inputTokens + usage.outputTokens) }), usage)

export const usageInFull = (usage: Usage): string =>
  withCost(
    t('usage.full', {
      input: usage.inputTokens.toLocaleString(),
      cached: (usage.cachedTokens ?? 0).toLocaleString(),
      output: usage.outputTokens.toLocaleString(),
    }),
    usage,
  )

/** A byte of a file name that is not UTF-8 arrives as a lone surrogate, which would be drawn like any other. */
export const escapeStrayBytes = (text: string): string =>
  text.replace(/[\udc80-\udcff]/gu, (byte) => `\\x${(byte.charCodeAt(0) & 0xff).toString(16).toUpperCase()}`)

/** Control and direction characters could make a command look like another, so they are spelled out. */
export const escapeInvisible = (text: string): string =>
  escapeStrayBytes(text).replace(
    /(?![\n\t])[\p{Cc}\p{Cf}]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  )

const MOST_PATHS = 8

export function listPaths(all: string[]): string {
  const paths = escapeInvisible(all.slice(0, MOST_PATHS).join(', '))
  const more = all.length - MOST_PATHS
  return more > 0 ? t('preview.staying.more', { paths, number: more.toLocaleString() }) : paths
}

export const baseName = (path: string): string => path.split(/[\\/]/).at(-1) ?? path

export const dataUrlOf = ({ mediaType, base64 }: Image): string => `data:${mediaType};base64,${base64}`
