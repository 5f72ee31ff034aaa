// What Electron and the command sandbox need from Linux. macOS and Windows bring it all.
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isOnPath, outputOf, run, SetupError } from './run.js'

const linux = process.platform === 'linux'
const isRoot = process.getuid?.() === 0

/** Newer Debian and Ubuntu add `t64` to some names. */
const MANAGERS = [
  {
    program: 'apt-get',
    install: ['satisfy', '-y', '--no-install-recommends'],
    libraries: [
      'libgtk-3-0t64 | libgtk-3-0',
      'libasound2t64 | libasound2',
      'libnss3',
      'libgbm1',
      'libxss1',
      'libxtst6',
    ],
    xvfb: ['xvfb', 'xauth'],
  },
  {
    program: 'dnf',
    install: ['install'],
    libraries: ['gtk3', 'alsa-lib', 'nss', 'mesa-libgbm', 'libXScrnSaver', 'libXtst'],
    xvfb: ['xorg-x11-server-Xvfb', 'xorg-x11-xauth'],
  },
  {
    program: 'pacman',
    install: ['-S', '--needed'],
    libraries: ['gtk3', 'alsa-lib', 'nss', 'mesa', 'libxss', 'libxtst'],
    xvfb: ['xorg-server-xvfb', 'xorg-xauth'],
  },
]

export const hasDisplay = () => !linux || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)

export const withDisplay = (command) =>
  hasDisplay() ? command : ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1920x1200x24', ...command]

const missingLibraries = (electron) => outputOf('ldd', [realpathSync(electron)])?.match(/\S+(?= => not found)/g) ?? []

/** Without a display, that includes a virtual one. */
export function ensureSystemPackages(electron) {
  if (!linux) return
  const libraries = missingLibraries(electron)
  const programs = hasDisplay() ? [] : ['xvfb-run', 'xauth'].filter((name) => !isOnPath(name))
  install([...libraries, ...programs], (manager) => [
    ...(libraries.length ? manager.libraries : []),
    ...(programs.length ? manager.xvfb : []),
  ])
}

const TEST_PROGRAMS = { bwrap: 'bubblewrap', socat: 'socat', xdotool: 'xdotool', xev: 'x11-utils', Xvfb: 'xvfb' }
const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome', 'microsoft-edge']

/** The tests use the real sandbox, browser and desktop. The app starts without them. */
export function ensureTestPackages() {
  if (!linux) return
  const packages = Object.entries(TEST_PROGRAMS).flatMap(([program, name]) => (isOnPath(program) ? [] : name))
  if (!BROWSERS.some(isOnPath)) packages.push('chromium')
  install(packages, () => packages)
}

function install(lacking, packagesOf) {
  const missing = [...new Set(lacking)].join(', ')
  if (!missing) return

  const manager = MANAGERS.find(({ program }) => isOnPath(program))
  if (!manager) throw new SetupError(`This system lacks ${missing}; install them with its package manager.`)
  const args = [...manager.install, ...packagesOf(manager)]
  if (isRoot && manager.program === 'apt-get') {
    console.error(`Installing the system packages for ${missing}…`)
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
    // One unreachable source fails the update, though the others may have all that we need.
    run('apt-get', ['update', '-qq'], { env })
    if (run('apt-get', ['-qq', ...args], { env })) return
  }
  const words = [manager.program, ...args].map((word) => (word.includes(' ') ? `'${word}'` : word))
  throw new SetupError(`This system lacks ${missing}; install them with: ${isRoot ? '' : 'sudo '}${words.join(' ')}`)
}

/** Where user namespaces are restricted, as on Ubuntu 24.04, Chromium's sandbox needs a helper that root owns. */
export function checkSandbox(electron) {
  const restriction = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns'
  if (isRoot || !existsSync(restriction) || readFileSync(restriction, 'utf8').trim() !== '1') return
  const helper = join(dirname(realpathSync(electron)), 'chrome-sandbox')
  const stat = statSync(helper, { throwIfNoEntry: false })
  if (!stat || (stat.uid === 0 && stat.mode & 0o4000)) return
  // A warning only: an AppArmor profile may already allow it.
  console.error(
    `This system restricts Electron's sandbox; if no window opens, run: sudo chown root '${helper}' && sudo chmod 4755 '${helper}'`,
  )
}
