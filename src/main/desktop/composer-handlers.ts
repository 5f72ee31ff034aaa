import type { composerChannels } from '@shared/channels/composer'
import type { Handlers } from './handlers'
import { keepUnsent, readUnsent } from './unsent'

export const composerHandlers: Handlers<keyof typeof composerChannels> = {
  'composer.unsent': ({ core }) => readUnsent(core.home),
  'composer.keep': ({ core }, unsent) => keepUnsent(core, unsent),
  'composer.paths': async (desk, { projectId, query }) =>
    (await import('../workspace/search/fuzzy')).matchPaths(desk.rootOf(projectId), query),
  'composer.prompts': async (desk, { projectId }) => desk.core.prompts(desk.rootOf(projectId)),
  'composer.expand': (_desk, { text }) => text,
  'composer.decode': async (desk, { projectId, bytes }) => {
    const { decode } = await import('../workspace/text/codec')
    return decode(Buffer.from(bytes), desk.core.settings(desk.rootOf(projectId)).settings.encoding)?.text
  },
}
