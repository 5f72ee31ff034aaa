import type { composerChannels } from '@shared/channels/composer'
import { decode } from '../workspace/text/codec'
import type { Handlers } from './handlers'

export const composerHandlers: Handlers<keyof typeof composerChannels> = {
  'composer.paths': async (desk, { projectId, query }) =>
    (await import('../workspace/search/fuzzy')).matchPaths(desk.rootOf(projectId), query),
  'composer.prompts': async (desk, { projectId }) =>
    (await import('../app/prompts')).loadPrompts(desk.core, desk.rootOf(projectId)),
  'composer.expand': (desk, { projectId, text }) => desk.core.extensions.expand(desk.rootOf(projectId), text),
  'composer.decode': (desk, { projectId, bytes }) =>
    decode(Buffer.from(bytes), desk.core.settings(desk.rootOf(projectId)).settings.encoding)?.text,
}
