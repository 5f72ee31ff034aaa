import { resolve } from 'node:path'
import { expect, test } from 'vitest'
import { parseLaunch } from './arguments'

const cwd = resolve('/code')

test('finds the folder among Chromium flags', () => {
  const argv = ['electron', '--no-sandbox', '.', '--disable-gpu', 'shop', '--compose=src/a=b.ts:3-9']
  expect(parseLaunch(argv, cwd, false)).toEqual({ folder: resolve(cwd, 'shop'), compose: 'src/a=b.ts:3-9' })
})

test('does not take the app for a folder', () => {
  expect(parseLaunch(['electron', '.'], cwd, false)).toEqual({})
  expect(parseLaunch(['outrigger', '.'], cwd, true)).toEqual({ folder: cwd })
})
