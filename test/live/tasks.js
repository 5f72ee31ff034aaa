// Each task is judged by the files that it leaves. `read` gives undefined for a missing file, and `evaluate` gives
// the value of an expression over a module's exports, `m`.
export const tasks = [
  {
    name: 'create',
    prompt: 'Create a file named hello.txt that contains the text: Hello, world',
    files: {},
    check: ({ read }) => /^Hello, world[.!]?$/.test(read('hello.txt')?.trim()),
  },
  {
    name: 'json',
    prompt: 'Create config.json with a JSON object whose "port" is the number 8080.',
    files: {},
    check: ({ read }) => JSON.parse(read('config.json')).port === 8080,
  },
  {
    name: 'function',
    prompt:
      'Create double.mjs, a JavaScript module that exports a function named double, which returns twice its argument.',
    files: {},
    check: ({ evaluate }) => evaluate('double.mjs', '[m.double(4), m.double(-1)]') === '[8,-2]',
  },
  {
    name: 'typo',
    prompt: 'In README.md, correct the misspelled word "recieve".',
    files: { 'README.md': '# Mail\n\nYou can recieve letters here.\n' },
    check: ({ read }) => read('README.md').trim() === '# Mail\n\nYou can receive letters here.',
  },
  {
    name: 'version',
    prompt: 'Change the version in package.json to 1.3.0.',
    files: { 'package.json': '{\n  "name": "kite",\n  "version": "1.2.9"\n}\n' },
    check: ({ read }) => JSON.stringify(JSON.parse(read('package.json'))) === '{"name":"kite","version":"1.3.0"}',
  },
  {
    name: 'append',
    prompt: 'Add the line "cherry" to the end of fruit.txt.',
    files: { 'fruit.txt': 'apple\nbanana\n' },
    check: ({ read }) => read('fruit.txt').trim() === 'apple\nbanana\ncherry',
  },
  {
    name: 'bug',
    prompt: 'The function add in math.mjs gives wrong results. Fix it.',
    files: { 'math.mjs': 'export function add(a, b) {\n  return a - b\n}\n' },
    check: ({ evaluate }) => evaluate('math.mjs', '[m.add(2, 3), m.add(-1, 1)]') === '[5,0]',
  },
  {
    name: 'extract',
    prompt: 'Read notes.txt, then write only the room number to room.txt.',
    files: { 'notes.txt': 'The meeting is on Friday, in room 417.\n' },
    check: ({ read }) => read('room.txt')?.trim() === '417',
  },
  {
    name: 'find',
    prompt: 'Find where RETRIES is defined, and set it to 5.',
    files: { 'src/names.mjs': "export const NAME = 'kite'\n", 'src/limits.mjs': 'export const RETRIES = 2\n' },
    check: ({ evaluate }) => evaluate('src/limits.mjs', 'm.RETRIES') === '5',
  },
  {
    name: 'rename',
    prompt: 'Rename the function hi to greet, in lib.mjs and in main.mjs.',
    files: {
      'lib.mjs': "export const hi = (name) => 'Hi ' + name\n",
      'main.mjs': "import { hi } from './lib.mjs'\n\nexport const text = hi('Ada')\n",
    },
    check: ({ evaluate }) =>
      evaluate('lib.mjs', 'Object.keys(m)') === '["greet"]' && evaluate('main.mjs', 'm.text') === '"Hi Ada"',
  },
]
