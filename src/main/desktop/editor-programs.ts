// Where editors are installed. An app started from a launcher has a bare PATH, so their usual folders count too.
import { readdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, isAbsolute, join } from 'node:path'
import { attempt } from '@shared/errors'
import { findProgram, isProgram } from '../terminal/environment'

export const knownEditors = ['vscode', 'cursor', 'zed', 'jetbrains'] as const
export type KnownEditor = (typeof knownEditors)[number]

const isWindows = process.platform === 'win32'
const jetbrains = ['idea', 'webstorm', 'pycharm', 'goland', 'phpstorm', 'rubymine', 'clion', 'rider', 'rustrover']

const childrenOf = (folder: string): string[] =>
  attempt(() => readdirSync(folder))?.map((name) => join(folder, name)) ?? []

const within = (folders: string[], names: string[]): string[] =>
  names.flatMap((name) => folders.map((folder) => join(folder, name)))

/** A relative entry of PATH could find a program that a project brings. */
function searchPath(): string[] {
  const usual = ['/usr/local/bin', '/opt/homebrew/bin', '/snap/bin', join(homedir(), '.local/bin')]
  return [...(process.env.PATH ?? '').split(delimiter), ...(isWindows ? [] : usual)].filter(isAbsolute)
}

/** The launchers on PATH are .cmd scripts, which need a shell, so these are the programs behind them. */
function onWindows(editor: KnownEditor): string[] {
  const { LOCALAPPDATA, ProgramFiles } = process.env
  const roots = [LOCALAPPDATA && join(LOCALAPPDATA, 'Programs'), ProgramFiles].flatMap((root) => root || [])
  switch (editor) {
    case 'vscode':
      return [...within(searchPath(), ['../Code.exe']), ...within(roots, ['Microsoft VS Code/Code.exe'])]
    case 'cursor':
      return [...within(searchPath(), ['../../../Cursor.exe']), ...within(roots, ['cursor/Cursor.exe'])]
    case 'zed':
      return [...within(searchPath(), ['zed.exe']), ...within(roots, ['Zed/bin/zed.exe'])]
    case 'jetbrains': {
      const installed = [...roots, ...within(roots, ['JetBrains'])].flatMap(childrenOf)
      const names = jetbrains.map((name) => `${name}64.exe`)
      return within([...searchPath(), ...within(installed, ['bin'])], names)
    }
  }
}

function inMacApps(editor: KnownEditor): string[] {
  const roots = ['/Applications', join(homedir(), 'Applications')]
  if (editor === 'jetbrains') return within(within(roots.flatMap(childrenOf), ['Contents/MacOS']), jetbrains)
  const launchers = {
    vscode: 'Visual Studio Code.app/Contents/Resources/app/bin/code',
    cursor: 'Cursor.app/Contents/Resources/app/bin/cursor',
    zed: 'Zed.app/Contents/MacOS/cli',
  }
  return within(roots, [launchers[editor]])
}

export function findEditor(editor: KnownEditor): string | undefined {
  if (isWindows) return onWindows(editor).find(isProgram)
  const names = { vscode: ['code'], cursor: ['cursor'], zed: ['zeditor', 'zed'], jetbrains }[editor]
  const folders = [...searchPath(), join(homedir(), '.local/share/JetBrains/Toolbox/scripts')]
  // In an sbin folder, `zed` is the ZFS daemon.
  const launchers = within(
    folders.filter((folder) => !/\/sbin\/?$/.test(folder)),
    names,
  )
  return [...launchers, ...(process.platform === 'darwin' ? inMacApps(editor) : [])].find(isProgram)
}

/** The user's own program: a name on PATH, or a path from their home. */
export const findOwnProgram = (name: string): string | undefined =>
  findProgram(name.replace(/^~(?=[\\/])/, '.'), homedir(), searchPath().join(delimiter))
