// Gets the built-in model that a run names, once the user has agreed.
import type { BuiltinChoice } from '@shared/builtin'
import { say, t } from '@shared/i18n'
import type { Settings } from '@shared/settings'
import { builtinChoices, downloadBuiltin, gigabytes, hubAddress } from '../models/builtin'
import { isYes, withKeyboard } from './console'
import { tell } from './report'

function missingChoice({ model = '', providers }: Settings, home: string): BuiltinChoice | undefined {
  const [provider = '', ...rest] = model.split('/')
  const id = rest.join('/')
  const own = providers[provider]
  if ((provider !== 'builtin' && own?.type !== 'builtin') || own?.models[id]?.file) return undefined
  return builtinChoices(home).find((choice) => choice.id === id && !choice.ready)
}

async function agrees({ label, bytes }: BuiltinChoice, signal: AbortSignal, interrupt: () => void): Promise<boolean> {
  const question = t('builtin.ask', { label, size: gigabytes(bytes), host: hubAddress() })
  return isYes(await withKeyboard(interrupt, (keyboard) => keyboard.question(question, { signal })))
}

/** Without consent nothing happens here, and the turn says how to get the model. */
export async function offerDownload(
  home: string,
  settings: Settings,
  how: { agreed?: boolean; isAttended: boolean; signal: AbortSignal; interrupt: () => void },
): Promise<void> {
  const choice = missingChoice(settings, home)
  if (!choice || !(how.agreed || how.isAttended)) return
  const { isTTY } = process.stderr
  let shown: number | undefined
  function show(label: string, done: number, total: number): void {
    // A terminal gets one line that is redrawn, and a log gets a line for each tenth.
    const step = isTTY ? 1 : 10
    const percent = Math.floor((done * 100) / total / step) * step
    if (percent === shown) return
    shown = percent
    const line = t('builtin.progress', { label, percent, size: gigabytes(total) })
    process.stderr.write(isTTY ? `\r${line}` : `${line}\n`)
  }

  tell(`${choice.label}: ${say(choice.about)}`)
  if (!choice.fits) tell(t('builtin.tooLarge', { size: gigabytes(choice.memoryBytes) }))
  try {
    if (!how.agreed && !(await agrees(choice, how.signal, how.interrupt))) return
    await downloadBuiltin(home, choice.id, (done, total) => show(choice.label, done, total), how.signal)
  } catch (error) {
    if (!how.signal.aborted) throw error
  } finally {
    if (isTTY && shown !== undefined) tell('')
  }
}
