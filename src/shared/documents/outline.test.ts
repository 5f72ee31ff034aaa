import { expect, test } from 'vitest'
import { passagesUnder } from './outline'

test.each([
  ['a numbered item below a paragraph', ['**Phase 2**', '4. Four', '5. Five']],
  ['marks in fenced code', ['Run:\n```sh\n# comment\n\n- flag\n```', '- Next']],
  ['a rule below a paragraph', ['Text\n---', '- Next']],
  ['a list below a tag', ['<details>', '- Next']],
  ['thousands of nested lists', [`${'- '.repeat(20_000)}deep`, '- Next']],
])('finds the passages despite %s', (_, passages) => {
  expect(passagesUnder(`## Steps\n\n${passages.join('\n')}\n\n## Other\n\nText\n`, 'Steps')).toEqual(passages)
})
