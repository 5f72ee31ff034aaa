import { expect, test } from 'vitest'
import { call, createWorld } from './support/world'

async function patched(text, anchor) {
  const world = await createWorld({ a: text })
  const input = `*** Begin Patch\n*** Update File: a\n@@ ${anchor}\n-  old\n+  new\n*** End Patch`
  const { last } = await world.turn([call('apply_patch', { input })])
  return { last, text: world.text('a') }
}

test.each([
  ['a comment in a code fence', '## Install', '\n```sh\n# get it\n```\n  old\n## Use\n  old\n'],
  ['a Python string', 'def f():', '\n  q = """\nSELECT 1\n"""\n  old\ndef g():\n  old\n'],
  ['a template string', 'function f() {', '\n  s = `\nhello\n`\n  old\n}\nfunction g() {\n  old\n}\n'],
  ['a here-document', 'f() {', '\n  cat <<EOF\nhi\nEOF\n  old\n}\n'],
  ['a goto label', 'int f(void)', '\n{\n  goto out;\nout:\n  free(x);\n  old\n}\n'],
  ['the definition after a decorator', '@route(', '\n  "/a",\n)\n@cached\ndef a():\n  old\n'],
])('%s does not end the block that a hunk names', async (_, anchor, rest) => {
  expect((await patched(anchor + rest, anchor)).text).toBe(anchor + rest.replace('old', 'new'))
})

test.each([
  ['a decorator', '@get("/a")', '@get("/a")\ndef a():\n  other\n\n@get("/b")\ndef b():\n  old\n'],
  ['a definition on one line', 'def can_view', 'def can_view(): pass\n\ndef can_delete():\n  old\n'],
  ['a definition that only a comment mentions', 'def load', '// see def load\ndef load_all():\n  old\n'],
  ['a block with a quoted backtick', 'def a', "def a():\n  x = '`'\ndef b():\n  old\n  y = '`'\n"],
])('a hunk under %s does not reach the next definition', async (_, anchor, text) => {
  expect(await patched(text, anchor)).toEqual({ last: expect.stringContaining('Hunk 1'), text })
})
