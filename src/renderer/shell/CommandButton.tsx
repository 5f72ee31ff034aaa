import type { ComponentProps } from 'react'
import type { CommandId } from '@shared/app-commands'
import { IconButton } from '../ui/Button'
import { runCommand } from './commands'
import { withShortcut } from './keys'

/** Does what the palette and the command's keys do, and names those keys. */
export const CommandButton = ({ command, ...props }: ComponentProps<typeof IconButton> & { command: CommandId }) => (
  <IconButton title={withShortcut(props.label, command)} onClick={() => runCommand(command)} {...props} />
)
