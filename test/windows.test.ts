// What Outrigger does on Windows, as far as other systems can run it. test/slow/wine.test.ts runs more.
import { spawnSync } from 'node:child_process'
import { PassThrough } from 'node:stream'
import * as fc from 'fast-check'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { retryWhileHeld } from '../src/main/base/rename'
import { fromMsys, reservedNameIn, resolveInMsys, respellFolder } from '../src/main/base/windows-paths'
import { batchScript } from '../src/main/cli/launcher'
import { nodePrograms } from '../src/main/extensions/code'
import { targetsOfLine } from '../src/main/policy/shell/targets'
import { superviseConpty } from '../src/main/terminal/conpty'
import { bashParser } from '../src/main/terminal/syntax'
import {
  forWindowsPowerShell,
  gitBashHome,
  isGitBash,
  windowsLine,
  windowsShell,
} from '../src/main/terminal/windows-shell'

const TEMP = 'C:\\Users\\me\\Temp'
const PROJECT = 'C:\\Users\\me\\my app'

describe('the shell', () => {
  const env = {
    PATH: 'C:\\Windows\\System32;.\\bin;D:\\Git\\cmd;',
    PROGRAMFILES: 'C:\\Apps',
    SYSTEMROOT: 'C:\\Windows',
  }
  const WSL = 'C:\\Windows\\System32\\bash.exe'
  const PWSH = 'C:\\Apps\\PowerShell\\7\\pwsh.exe'
  const git = (top) => [`${top}cmd\\git.exe`, `${top}bin\\bash.exe`]
  const among = (programs) => (path) => programs.includes(path)

  test.each([
    [undefined, [PWSH, ...git('D:\\Git\\'), ...git('C:\\Apps\\Git\\')], 'D:\\Git\\bin\\bash.exe'],
    [undefined, [PWSH, ...git('C:\\Apps\\Git\\')], 'C:\\Apps\\Git\\bin\\bash.exe'],
    [undefined, [PWSH, ...git('')], PWSH],
    [undefined, ['D:\\Git\\bin\\bash.exe'], 'C:\\Windows\\System32\\WindowsPowerShell\\v1.0\\powershell.exe'],
    ['bash', [], 'C:\\Apps\\Git\\bin\\bash.exe'],
    ['cmd', git('D:\\Git\\'), 'cmd'],
  ])('%s among %j and WSL is %s', (chosen, programs, expected) => {
    expect(windowsShell(chosen, env, among([WSL, ...programs]))).toBe(expected)
  })

  test("only Git's bash has its lines judged", () => {
    const shells = ['D:\\Git\\bin\\bash.exe', 'D:/Git/usr/bin/bash.exe', WSL, 'C:\\cygwin64\\bin\\bash.exe']
    expect(shells.map((shell) => isGitBash(shell, among(git('D:\\Git\\'))))).toEqual([true, true, false, false])
  })

  test('~ is HOME, then a home drive that exists, then the profile', () => {
    const user = { HOMEDRIVE: 'H:', HOMEPATH: '\\me', USERPROFILE: 'C:\\Users\\me' }
    expect(gitBashHome({ ...user, HOME: 'D:\\h' }, () => true)).toBe('D:\\h')
    expect([true, false].map((exists) => gitBashHome(user, () => exists))).toEqual(['H:\\me', 'C:\\Users\\me'])
  })

  test.skipIf(process.platform === 'win32')('bash gets its line unchanged, and passes it to no child', () => {
    const { line, env } = windowsLine('bash', `cat <<'E'\na\\\\b {1,2} "$x"\nE\nenv | grep -c OUTRIGGER_LINE; exit 7`)
    const ran = spawnSync('bash', ['-c', line], { env: { ...process.env, ...env }, encoding: 'utf8' })
    expect([ran.stdout, ran.status]).toEqual(['a\\\\b {1,2} "$x"\n0\n', 7])
  })
})

test('Windows PowerShell gets no module path that PowerShell 7 has changed', () => {
  const own = 'C:\\Windows\\system32\\WindowsPowerShell\\v1.0\\Modules'
  expect(forWindowsPowerShell({ A: '1', PSMODULEPATH: own })).toEqual({ A: '1', PSMODULEPATH: own })
  expect(forWindowsPowerShell({ A: '1', PSModulePath: `C:\\Apps\\PowerShell\\7\\Modules;${own}` })).toEqual({ A: '1' })
})

describe("a path in Git's bash", () => {
  test.each([
    ['/c/Users/me/.ssh/id_rsa', 'C:\\Users\\me\\.ssh\\id_rsa'],
    ['/d', 'D:\\'],
    ['/tmp/a', `${TEMP}\\a`],
    ['C:\\Users\\me/.aws', 'C:\\Users\\me\\.aws'],
    ['src/../.git/config', `${PROJECT}\\.git\\config`],
    ['..\\other', 'C:\\Users\\me\\other'],
    ['/c/Users/me/../you', 'C:\\Users\\you'],
  ])('%s is %s', (path, expected) => expect(resolveInMsys(PROJECT, path, TEMP)).toBe(expected))

  test.each([
    ...['/', '/etc/passwd', '/Users/me/my app/a', '/tmpfile', '/proc/self/cwd', '\\Users', 'C:a', '//host/share/a'],
    ...['/c/../d/a', '/tmp/../a', '../../../../Users/me/my app/a', 'nul', '.env.', '.env::$DATA', '\\\\?\\C:\\a'],
  ])('%s is not known', (path) => expect(resolveInMsys(PROJECT, path, TEMP)).toBeUndefined())

  test('both spellings of a path agree', () => {
    const names = fc.array(fc.constantFrom('a', 'c', 'tmp', 'my app', '.', '.git', '项目'), { maxLength: 5 })
    const place = (path) => resolveInMsys(PROJECT, path, TEMP)
    fc.assert(
      fc.property(names, (parts) => {
        expect(place(`/d/${parts.join('/')}`)).toMatch(/^D:\\/)
        expect(place(`/d/${parts.join('/')}`)).toBe(place(`D:\\${parts.join('\\')}`))
      }),
      { seed: 1 },
    )
  })

  test('undo learns what a removal names', async () => {
    const facts = { parse: await bashParser(), variable: () => undefined, readScript: () => undefined }
    const { removed } = targetsOfLine('rm -r /c/data /tmp/x', '/', { ...facts, nativePath: (it) => fromMsys(it, TEMP) })
    expect(removed.map(({ text }) => text)).toEqual(['C:/data', `${TEMP}/x`])
  })

  test.each(['/c/Users/me/my\\ app', 'c:/users/me/my app', 'C:\\\\Users\\\\me\\\\my app'])(
    '%s is the project',
    (name) => expect(respellFolder(`ls ${name}/a`, PROJECT, TEMP)).toBe(`ls ${PROJECT}/a`),
  )
})

test('reserved names are found in any part of a path', () => {
  const reserved = ['nul', 'NUL.txt', 'con .tar.gz', 'com1', 'LPT²', 'a.', 'a ', 'a:b']
  expect(reserved.map((name) => reservedNameIn(`C:\\src/${name}/b`))).toEqual(reserved)
  expect(reservedNameIn('C:/null/./../console.ts/com10/.nul')).toBeUndefined()
})

test.each([
  ['win32', 'EPERM', 2, 3, true],
  ['win32', 'EBUSY', Infinity, 9, false],
  ['win32', 'ENOENT', 2, 1, false],
  ['linux', 'EPERM', 2, 1, false],
] as const)('a rename on %s that meets %s %d times is tried %d times', (platform, code, failures, tries, succeeds) => {
  let count = 0
  function rename() {
    if (++count <= failures) throw Object.assign(new Error(code), { code })
  }
  const run = () => retryWhileHeld(rename, platform, () => {})
  if (succeeds) run()
  else expect(run).toThrow(code)
  expect(count).toBe(tries)
})

test("the launcher runs the package's Node on the unpacked command line", () => {
  expect(batchScript('C:\\Users\\李\\100%\\resources\\app.asar', 'C:\\Users\\李').split('\r\n').at(-2)).toBe(
    '"%USERPROFILE%\\100%%\\resources\\node.exe" "%USERPROFILE%\\100%%\\resources\\app.asar.unpacked\\bin\\outrigger.js" %*',
  )
})

test('the JavaScript kernel runs on Node, since Electron does not attach to a ConPTY', () => {
  const inApp = (folder, platform = 'win32') =>
    nodePrograms({ platform, execPath: 'electron', resourcesPath: `${folder}\\resources` })
  expect(inApp('C:\\Outrigger')[0]).toBe('C:\\Outrigger\\resources\\node.exe')
  expect(inApp('C:\\node_modules\\electron\\dist').slice(1)).toEqual(['C:\\node_modules\\node\\bin\\node.exe', 'node'])
  expect(inApp('/Applications', 'darwin')).toEqual(['electron'])
  expect(nodePrograms({ platform: 'win32', execPath: 'node.exe' })).toEqual(['node.exe'])
})

describe('a ConPTY, with its events scripted', () => {
  function open() {
    const seen = []
    const on = {}
    const _conoutSocketWorker = { dispose: () => seen.push('released') }
    const _agent = { inSocket: new PassThrough(), _conoutSocketWorker, _$onProcessExit() {} }
    const pty = {
      _agent,
      onData: (it) => (on.data = it),
      onExit: (it) => (on.close = it),
      write: (it) => seen.push(it),
    }
    const note = (it) => seen.push(it)
    superviseConpty(pty, note, note)
    return { seen, data: on.data, close: (exitCode) => on.close({ exitCode }), exit: _agent._$onProcessExit }
  }

  test('is answered, and released when its output ends, even before the exit code is known', () => {
    const { seen, data, close, exit } = open()
    data('\x1b[chi')
    close()
    exit(3)
    expect(seen).toEqual(['\x1b[?1;2c', 'hi', 'released', 3])
  })

  test('reports a process that could not start', () => {
    const { seen, close } = open()
    close(267)
    expect(seen).toEqual(['released', 267])
  })

  test('reports the exit while a job holds it, and is released after that job', () => {
    vi.useFakeTimers()
    onTestFinished(() => vi.useRealTimers())
    const { seen, data, close, exit } = open()
    exit(0)
    data('last')
    vi.runAllTimers()
    data('of the job')
    close(0)
    expect(seen).toEqual(['last', 0, 'released'])
  })
})
