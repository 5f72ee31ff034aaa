// Downloads or picks a built-in model. The download's state is kept here, so that it outlives a reload of the window.
import { createReadStream } from 'node:fs'
import { basename, extname } from 'node:path'
import { text } from 'node:stream/consumers'
import type { Download } from '@shared/channels/models'
import { causeOf, phraseOf, UserError } from '@shared/errors'
import { phrase, t } from '@shared/i18n'
import type { Reply } from '@shared/ipc'
import { builtinChoices, downloadBuiltin } from '../models/builtin'
import type { Host } from './host'
import { setDefaultModel } from './settings'
import type { WindowState } from './window-state'

const pushInterval = 200

let download: Download | undefined
let controller: AbortController | undefined

export const listBuiltin = ({ core }: WindowState): Reply<'builtin.list'> => ({
  choices: builtinChoices(core.home),
  download,
})

export const cancelDownload = (): void => controller?.abort()

export function startDownload(state: WindowState, id: string): void {
  const { core } = state
  const choice = builtinChoices(core.home).find((one) => one.id === id)
  if (!choice) throw new UserError('ui.badRequest')
  if (download?.running) throw new UserError('local.busy')
  const { signal } = (controller = new AbortController())
  const modelBefore = core.settings().own.model
  const model = `builtin/${id}`
  let current: Download = (download = { id, running: true, done: choice.downloadedBytes, total: choice.bytes })
  const push = () => state.send({ type: 'download', download: current })
  const update = (change: Partial<Download>) => void (download = current = { ...current, ...change })
  const timer = setInterval(push, pushInterval)
  push()

  void downloadBuiltin(core.home, id, (done, total) => update({ done, total }), signal)
    .then(() => {
      // A model that was chosen during the wait stays.
      if (core.settings().own.model === modelBefore) setDefaultModel(state, model)
      state.send({ type: 'notice', notice: { level: 'info', text: phrase('local.ready', { model: choice.label }) } })
    })
    .catch((error: unknown) => signal.aborted || update({ error: phraseOf(error) }))
    .finally(() => {
      clearInterval(timer)
      update({ running: false })
      push()
    })
}

async function assertGguf(path: string): Promise<void> {
  const magic = await text(createReadStream(path, { end: 3 })).catch((error: unknown) => {
    throw new UserError('local.unreadable', { path, cause: causeOf(error) })
  })
  if (magic !== 'GGUF') throw new UserError('local.notGguf', { path })
}

export async function pickModelFile(state: WindowState, host: Host): Promise<void> {
  const file = await host.pickFile({ filters: [{ name: t('local.fileKind'), extensions: ['gguf'] }] })
  if (!file) return
  await assertGguf(file)

  const { core } = state
  const saved = core.settings().own.providers.builtin?.models ?? {}
  const offered = builtinChoices(core.home).map(({ id }) => id)
  const isTaken = (name: string) => offered.includes(name) || (name in saved && saved[name]?.file !== file)
  const stem = basename(file, extname(file))
  let name = stem
  for (let count = 2; isTaken(name); count++) name = `${stem}-${count}`
  core.saveSettings([
    { path: ['providers', 'builtin', 'type'], value: 'builtin' },
    { path: ['providers', 'builtin', 'models', name, 'file'], value: file },
  ])
  setDefaultModel(state, `builtin/${name}`)
}
