import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { editHunks, hunksBetween, lineMover, moveHunks, withHunks } from './hunks'

const seeded = { seed: 20264, numRuns: 1000 }
const text = fc
  .tuple(
    fc.array(fc.constantFrom('a\n', 'b\n', 'c\n', 'd\n', '\n'), { maxLength: 12 }),
    fc.constantFrom('', '', 'a', 'z'),
  )
  .map((parts) => parts.flat().join(''))

test('whatever the user types, the hunks come to exactly that, in order and with ids of their own', async () => {
  await fc.assert(
    fc.property(
      text,
      text,
      fc.array(text, { minLength: 1, maxLength: 3 }),
      fc.nat(),
      (base, proposed, edits, rejected) => {
        let id = 100
        let hunks = hunksBetween(base, proposed).map((hunk, index) => ({
          ...hunk,
          choice: (rejected >> index) & 1 ? 'rejected' : undefined,
        }))
        for (const edited of edits) {
          hunks = editHunks(base, hunks, edited, () => id++)
          expect(withHunks(base, hunks)).toBe(edited)
          expect(hunks.every(({ start, end }, index) => start <= end && start >= (hunks[index - 1]?.end ?? 0))).toBe(
            true,
          )
          expect(new Set(hunks.map((hunk) => hunk.id)).size).toBe(hunks.length)
        }
      },
    ),
    seeded,
  )
})

test('typing next to a rejected hunk leaves it rejected', () => {
  const hunks = [{ ...hunksBetween('a\nb\n', 'A\nb\n')[0], choice: 'rejected' }]
  expect(editHunks('a\nb\n', hunks, 'A\nnew\nb\n', () => 9)).toMatchObject([
    { text: 'A\n', choice: 'rejected' },
    { text: 'new\n', edited: true },
  ])
})

test('decisions stay with their hunks even when a save makes them neighbours', () => {
  const [first, second] = hunksBetween('a\nb\nc\n', 'A\nb\nC\n')
  const { moved } = moveHunks('a\nb\nc\n', [{ ...first, choice: 'rejected' }, second], 'top\na\nc\n')
  expect(moved).toMatchObject([
    { start: 1, choice: 'rejected' },
    { start: 2, text: 'C\n' },
  ])
})

test('a line is followed through a change', () => {
  expect([1, 2, 3].map(lineMover('a\nb\nc\n', 'top\na\nB\nB\nc\n'))).toEqual([2, 3, 5])
})
