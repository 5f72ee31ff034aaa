import type { modelChannels } from '@shared/channels/models'
import type { Handlers } from './handlers'

const choice = () => import('./model-choice')
const builtin = () => import('./builtin')

export const modelHandlers: Handlers<keyof typeof modelChannels> = {
  'models.groups': async (desk) => (await choice()).modelGroups(desk.core),
  'models.listed': async (desk, { provider }) => (await choice()).listedModels(desk.core, provider),
  'models.choose': (desk, { model }) => desk.chooseModel(model),
  'models.foundKeys': async (desk) => (await choice()).foundKeys(desk.core),
  'builtin.list': async (desk) => (await builtin()).listBuiltin(desk),
  'builtin.download': async (desk, { id }) => (await builtin()).startDownload(desk, id),
  'builtin.cancel': async () => (await builtin()).cancelDownload(),
  'builtin.pickFile': async (desk, _input, window) => (await builtin()).pickModelFile(desk, window),
}
