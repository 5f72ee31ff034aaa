import { expect, test } from 'vitest'
import { removeFromJson } from './file'

test.each([
  ['["x", "y"]', [1], '["x"]'],
  ['["x", "y"]', [0], '["y"]'],
  ['["x", "y", "z"]', [1], '["x", "z"]'],
  ['{"a": {"x": 1,}}', ['a', 'x'], '{"a": {}}'],
  ['[\n  "x", // One.\n  "y",\n  // Three.\n  "z"\n]', [1], '[\n  "x", // One.\n  // Three.\n  "z"\n]'],
  ['{\r\n  "a": 1, // One.\r\n  "b": 2\r\n}', ['b'], '{\r\n  "a": 1 // One.\r\n}'],
  ['// Empty.', ['a', 'b'], '// Empty.'],
])('%j without %j', (text, path, rest) => {
  expect(removeFromJson(text, path)).toBe(rest)
})
