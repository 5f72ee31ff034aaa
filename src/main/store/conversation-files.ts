// The files in the home that belong to a conversation. Its id is in their names, so that they can go with it.
import { readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { attempt } from '@shared/errors'

export const outputFolder = (home: string): string => join(home, 'output')

export const outputFile = (home: string, conversationId: string, commandId: string): string =>
  join(outputFolder(home), `${commandId}.${conversationId}.log`)

export const unsentFolder = (home: string): string => join(home, 'window', 'unsent')

export const filesIn = (folder: string): string[] =>
  (attempt(() => readdirSync(folder)) ?? []).map((name) => join(folder, name))

export const filesOfConversation = (home: string, conversationId: string): string[] =>
  [outputFolder(home), unsentFolder(home)]
    .flatMap(filesIn)
    .filter((file) => basename(file).split('.').includes(conversationId))
