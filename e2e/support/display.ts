// A virtual X display. Windows on one display take the focus and the clipboard from each other.
import { spawn } from 'node:child_process'
import { once } from 'node:events'

export async function startDisplay(size) {
  // Xvfb would otherwise restart, and refuse connections meanwhile, whenever its last window closes.
  const server = spawn('Xvfb', ['-displayfd', '1', '-noreset', '-screen', '0', `${size}x24`], {
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  const [number] = await once(server.stdout, 'data')
  return { name: `:${String(number).trim()}`, close: () => server.kill() }
}
