// The kernels' sources are embedded, since no other program can read a packaged app's archive.
import type { KernelProgram } from '../../api'
import javascript from './kernel.cjs?raw'
import python from './kernel.py?raw'

const onWindows = process.platform === 'win32'
const virtualEnvironments = ['.venv', 'venv', 'env'].map(
  (folder) => `${folder}/${onWindows ? 'Scripts' : 'bin'}/python`,
)

export const kernels = {
  javascript: {
    name: 'JavaScript',
    programs: [process.execPath],
    args: ['--eval', javascript],
    env: { ELECTRON_RUN_AS_NODE: '1' },
    missing: "Outrigger's own program has moved since it started. Ask the user to restart it.",
  },
  python: {
    name: 'Python',
    programs: [...virtualEnvironments, ...(onWindows ? ['py', 'python'] : ['python3', 'python'])],
    args: ['-u', '-B', '-c', python],
    env: { MPLBACKEND: 'Agg', PYTHONIOENCODING: 'utf-8:backslashreplace' },
    missing:
      'Python was not found: the project has no .venv, venv or env, and no python3 or python is on the PATH. ' +
      'Use javascript, or ask the user to install Python 3.',
  },
} satisfies Record<string, KernelProgram>
