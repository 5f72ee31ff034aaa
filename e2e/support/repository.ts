import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

export const bug = 'sum + item.price'
export const fix = 'sum + item.price * item.quantity'

const files = {
  'package.json': JSON.stringify({ name: 'shop', type: 'module', scripts: { test: 'node --test' } }),
  'src/cart.js': `const FREE_SHIPPING_FROM = 5000
const SHIPPING = 490

/** Prices are in cents. */
export function subtotal(items) {
  let sum = 0
  for (const item of items) {
    sum = ${bug}
  }
  return sum
}

export function total(items) {
  const goods = subtotal(items)
  if (goods >= FREE_SHIPPING_FROM) return goods
  return goods + SHIPPING
}
`,
  'test/cart.test.js': `import assert from 'node:assert'
import { test } from 'node:test'
import { subtotal } from '../src/cart.js'

test('counts every unit of an item', () => {
  assert.equal(subtotal([{ price: 250, quantity: 3 }]), 750)
})
`,
}

export const git = (root, ...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8' })

/** A git repository whose one test fails. */
export function createRepository(root) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), text)
  }
  git(root, 'init', '--quiet')
  git(root, 'add', '.')
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false']
  git(root, ...author, 'commit', '--quiet', '--message', 'Add the cart')
  return root
}

export const read = { name: 'read_file', args: { path: 'src/cart.js' } }
export const edit = { name: 'apply_diff', args: { path: 'src/cart.js', edits: [{ old_text: bug, new_text: fix }] } }
export const run = (command) => ({ name: 'execute_command', args: { command } })
