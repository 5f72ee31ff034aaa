// Opens a file in the user's editor. No shell sees the path, and being absolute it cannot pass for a flag.
import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, resolve } from 'node:path'
import { causeOf, UserError } from '@shared/errors'
import { t } from '@shared/i18n'
import type { Settings } from '@shared/settings'
import { findEditor, findOwnProgram, knownEditors, type KnownEditor } from './editor-programs'

/** A launcher that fails does so within this time. One that still runs is the editor itself, and the user's to end. */
const WATCH_MS = 2000

const templates: Record<KnownEditor, string[]> = {
  vscode: ['--goto', '{path}:{line}'],
  cursor: ['--goto', '{path}:{line}'],
  zed: ['{path}:{line}'],
  jetbrains: ['--line', '{line}', '{path}'],
}

interface Command {
  program: string
  template: string[]
}

function ownCommand([name = '', ...template]: string[]): Command {
  const program = findOwnProgram(name)
  if (!program) throw new UserError('editor.notFound', { name })
  if (process.platform === 'win32' && /\.(cmd|bat)$/i.test(program)) throw new UserError('editor.needsShell', { name })
  return { program, template: template.some((word) => word.includes('{path}')) ? template : [...template, '{path}'] }
}

function commandOf(editor: Settings['editor']): Command {
  if (Array.isArray(editor)) return ownCommand(editor)
  for (const known of editor === 'auto' ? knownEditors : [editor]) {
    const program = findEditor(known)
    if (program) return { program, template: templates[known] }
  }
  if (editor === 'auto') throw new UserError('editor.noneFound')
  throw new UserError('editor.notFound', { name: t(`editor.${editor}`) })
}

/** Gives the cause if it fails. */
function start(program: string, args: string[]): Promise<string | undefined> {
  // An editor built on Electron would take these for its own.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined, CHROME_DESKTOP: undefined }
  const child = spawn(program, args, { cwd: homedir(), env, detached: true, stdio: 'ignore' })
  child.unref()
  return new Promise((settle) => {
    setTimeout(settle, WATCH_MS, undefined).unref()
    child.on('error', (error) => settle(causeOf(error)))
    child.on('exit', (code) => settle(code ? t('ui.exitCode', { code }) : undefined))
  })
}

export async function openInEditor(
  editor: Settings['editor'],
  { root, path, line = 1 }: { root: string; path: string; line?: number },
): Promise<void> {
  const file = /^~[\\/]/.test(path) ? resolve(homedir(), path.slice(2)) : resolve(root, path)
  if (!existsSync(file)) throw new UserError('editor.noFile', { path })
  const { program, template } = commandOf(editor)
  // In one pass, so that `{line}` in a file's name stays as it is.
  const args = template.map((word) =>
    word.replace(/\{path\}|\{line\}/g, (mark) => (mark === '{path}' ? file : String(line))),
  )
  const cause = await start(program, args)
  if (cause) throw new UserError('editor.failed', { name: basename(program), cause })
}
