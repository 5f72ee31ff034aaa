import { phraseOf } from '@shared/errors'
import type { Input, Reply } from '@shared/ipc'
import { homeFolder } from '../settings/home'
import type { Desk } from './desk'

/** It takes the desk while that opens, because a failure there is one of its findings. */
export async function runDoctor(
  opening: Promise<Desk>,
  { projectId }: Input<'doctor.run'>,
): Promise<Reply<'doctor.run'>> {
  const subject = await opening.then(
    ({ core, rootOf }) => ({ core, home: core.home, root: projectId === undefined ? undefined : rootOf(projectId) }),
    (error: unknown) => ({ home: homeFolder(), failure: phraseOf(error) }),
  )
  return (await import('../doctor')).examine(subject)
}
