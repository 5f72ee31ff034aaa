import '@xterm/xterm/css/xterm.css'
import { FitAddon } from '@xterm/addon-fit'
import { Terminal, type ITheme } from '@xterm/xterm'
import { useEffect, useRef } from 'react'
import { t } from '@shared/i18n'
import { act } from '../state/app'
import { followOutput, useCommands } from '../state/commands'
import { darkQuery, pinTerminal, useLayout } from '../state/layout'

const HIDE_CURSOR = '\x1b[?25l'
/** Past this much unparsed output the screen skips ahead, so that a flood cannot fill the window's memory. */
const MAX_BACKLOG_BYTES = 2 * 1024 * 1024

function themeOf(host: HTMLElement): ITheme {
  const { color, backgroundColor } = getComputedStyle(host)
  return {
    foreground: color,
    cursor: color,
    background: backgroundColor,
    cursorAccent: backgroundColor,
    selectionBackground: '#4cc4c955',
  }
}

/** Keys that belong to the window: the way out, the pane's own shortcut, paste, and copy when there is something to copy. */
function isForCommand(terminal: Terminal, { key, ctrlKey, shiftKey }: KeyboardEvent): boolean {
  if (key === 'Tab') return !shiftKey
  return !(
    ctrlKey &&
    (key === '`' || key.toLowerCase() === 'v' || (key.toLowerCase() === 'c' && terminal.hasSelection()))
  )
}

export default function Screen({ id, isOver }: { id: string; isOver: boolean }) {
  const host = useRef<HTMLDivElement>(null)
  const opened = useRef<Terminal>(null)

  useEffect(() => {
    const element = host.current
    if (!element) return
    Terminal.strings.promptLabel = t('ui.terminal.input')
    const fontFamily = getComputedStyle(element).getPropertyValue('--font-code')
    // The replay was drawn for the command's own size, so the screen takes the pane's only after it.
    const { cols = 80, rows = 24 } = useCommands.getState().sessions.find((session) => session.id === id) ?? {}
    const terminal = new Terminal({
      cols,
      rows,
      fontFamily,
      fontSize: 12,
      lineHeight: 1.25,
      scrollback: 5000,
      minimumContrastRatio: 4.5,
      theme: themeOf(element),
    })
    opened.current = terminal
    const fit = new FitAddon()
    terminal.loadAddon(fit)
    terminal.open(element)
    terminal.attachCustomKeyEventHandler((event) => isForCommand(terminal, event))
    terminal.onData((keys) => act('command.write', { id, keys }))
    // The next command must not take the pane over while the user types a password into this one.
    terminal.textarea?.addEventListener('focus', () => pinTerminal(id))

    const resize = () => {
      fit.fit()
      act('command.resize', { id, cols: terminal.cols, rows: terminal.rows })
    }
    const observer = new ResizeObserver(resize)
    const retheme = () => (terminal.options.theme = themeOf(element))
    darkQuery.addEventListener('change', retheme)

    let backlog = 0
    let skipped: Uint8Array | undefined
    const write = (bytes: Uint8Array): void => {
      skipped = backlog > MAX_BACKLOG_BYTES ? bytes : undefined
      if (skipped) return
      backlog += bytes.length
      terminal.write(bytes, () => {
        backlog -= bytes.length
        if (skipped) write(skipped)
      })
    }
    const stop = followOutput(id, write, () => terminal.write('', () => observer.observe(element)))
    return () => {
      stop()
      observer.disconnect()
      darkQuery.removeEventListener('change', retheme)
      terminal.dispose()
    }
  }, [id])

  const focusedAt = useLayout((state) => state.terminal?.focusedAt)
  useEffect(() => {
    if (focusedAt !== undefined && !isOver) opened.current?.focus()
  }, [focusedAt, isOver])

  useEffect(() => {
    if (isOver) opened.current?.write(HIDE_CURSOR)
  }, [isOver])

  return <div ref={host} className="screen" />
}
