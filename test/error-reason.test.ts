import { expect, test } from 'vitest'
import { reasonOf, ToolError } from '../src/main/api/tool'
import { createWorld, edit, read } from './support/world'

test('people get the whole reason, also with ". " in a path, and only the model gets the advice', async () => {
  const name = '1. Intro/notes.txt'
  const world = await createWorld({ [name]: 'one\n' })
  const steps = [read(name), edit(name, 'one', 'two'), { text: 'Done.' }]
  const save = ({ type, entry }) =>
    type === 'entry' && entry.type === 'result' && results.push(entry) && world.put(name, 'mine\n')
  const results = []
  await world.turn(steps, { onEvent: save })
  expect(results[1].summary).toMatch(/1\. Intro.notes\.txt has changed since you read it, [^.]*$/)
  expect(results[1].text).toContain('Read it again')
})

test('an error with no advice is all reason', () => {
  const error = new ToolError('No. 5 is missing.')
  expect([error.message, reasonOf(error)]).toEqual(['No. 5 is missing.', 'No. 5 is missing.'])
})
