import type { modelChannels } from '@shared/channels/models'
import type { Handlers } from './handlers'
import { chooseModel } from './settings-handlers'

const connections = () => import('./connections')
const choice = () => import('./model-choice')
const builtin = () => import('./builtin')

export const modelHandlers: Handlers<keyof typeof modelChannels> = {
  'models.list': async (desk) => (await connections()).listProviders(desk.core),
  'models.test': async (desk, input) => (await connections()).tryConnection(desk.core, input),
  'models.save': async (desk, input) => (await connections()).saveConnection(desk.core, input).finally(desk.refresh),
  'models.groups': async (desk) => (await choice()).modelGroups(desk.core),
  'models.listed': async (desk, { provider }) => (await choice()).listedModels(desk.core, provider),
  'models.choose': (desk, { model }) => chooseModel(desk, model),
  'models.foundKeys': async (desk) => (await choice()).foundKeys(desk.core),
  'builtin.list': async (desk) => (await builtin()).listBuiltin(desk),
  'builtin.download': async (desk, { id }) => (await builtin()).startDownload(desk, id),
  'builtin.cancel': async () => (await builtin()).cancelDownload(),
  'builtin.pickFile': async (desk, _input, window) => (await builtin()).pickModelFile(desk, window),
}
