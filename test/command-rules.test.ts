import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { judgeCommand } from '../src/main/runtime/command-judge'
import { createPathJudge } from '../src/main/workspace/path-permissions'
import { isTracked } from '../src/main/workspace/git'
import { settingsSchema } from '../src/shared/settings'

let base: string, root: string
beforeEach(() => {
  base = realpathSync(mkdtempSync(join(tmpdir(), 'rules-')))
  root = join(base, 'project')
  mkdirSync(join(root, 'src'), { recursive: true })
  mkdirSync(join(base, 'outside'))
  symlinkSync(join(base, 'outside'), join(root, 'link'))
  for (const name of ['a.txt', 'src/b.ts', '.env']) writeFileSync(join(root, name), 'text\n')
})
afterEach(() => rmSync(base, { recursive: true, force: true }))

function judge(command: string, given: object = {}) {
  const settings = settingsSchema.parse(given)
  const around = { root, home: join(base, 'home'), settings, rules: [], fullOutputs: new Set<string>() }
  const paths = createPathJudge('execute_command', around)
  return judgeCommand({ command, cwd: root, settings, paths, signal: new AbortController().signal })
}

async function outcome(command: string, given?: object): Promise<string> {
  const open = (await judge(command, given)).filter(({ verdict }) => verdict !== 'allow')
  if (open.some(({ verdict }) => verdict === 'deny')) return 'deny'
  if (open.some(({ personOnly }) => personOnly)) return 'person'
  if (open.length === 0) return 'allow'
  return open.every(({ byDefault }) => byDefault) ? 'default' : 'ask'
}

async function check(given: object, table: Record<string, string[]>): Promise<void> {
  const wrong: string[] = []
  for (const [expected, lines] of Object.entries(table)) {
    for (const line of lines) {
      const got = await outcome(line, given)
      if (got !== expected) wrong.push(`${JSON.stringify(line)}: ${got}, not ${expected}`)
    }
  }
  expect(wrong).toEqual([])
}

// prettier-ignore
describe('tables', () => {
  test('allow rules', () => check({ commands: { allow: ['echo', 'cat', 'printf', 'npm test', 'pnpm --filter * test'], allowReadOnly: false } }, {
    allow: [
      'npm test -- -t "a b" 2>&1 | cat', '(echo a; echo b) && { echo c; }', 'echo "x $(echo a) `echo b`" <(echo c)', 'CI=1 npm test',
      'export NODE_ENV=test; npm test', 'npm \\\n  test', 'pnpm --filter web test', 'cd src && cat < ../a.txt', 'echo a >/dev/null # note',
      'for f in *.ts; do echo "$f ${f%.ts}"; done', 'if npm test; then echo a; else echo b; fi', "cat <<'EOF'\n$(touch m)\nEOF",
      'cat <<EOF | cat\n$HOME $(echo a)\nEOF', 'echo "$(cat <<\'EOF\'\nFix (a)\nEOF\n)"', 'echo é 中 😀; echo a >&2', 'echo a\necho b\n', '"npm" te\'st\'',
    ],
    default: ['./npm test', 'npm testx', 'npm $X', 'pnpm --filter $X test', 'npm >/dev/null install test', 'echo $(touch m)', 'echo a & touch m', 'ls'],
    ask: [
      'echo "a', 'PATH=. echo a', 'export LD_PRELOAD=x', 'printf -v PATH .', 'for PATH in .; do npm test; done', 'echo a > m', 'echo a >& m', 'echo a > $X',
      'cat < .env', 'cat < link/x', 'cat < /dev/tcp/127.0.0.1/1', 'cd ..', 'cd link', 'cd', 'cd $X', 'cd src; cat < ../a.txt', 'echo $((x))', 'echo ${x@P}',
      'echo() { echo; }', 'echo\\\nes', 'echo a\rb', 'cat <<EOF\n`touch m`\nEOF', 'echo "$\\\n(touch m)"', 'echo a 1<a.txt >/dev/stdout',
    ],
    person: ['echo a > .git/config', 'cd .git && echo a > config'],
  }))

  test('deny rules', () => check({ commands: { deny: ['touch', 'git push', 'rm -rf'] } }, {
    deny: [
      '/usr/bin/touch m', 't"ou"ch m', '\\touch m', 'git -C src push', 'git -c a=b --no-pager push', 'env -i X=1 touch m', 'sudo -u x nice -n 1 touch m',
      'timeout 5 touch m', 'echo m | xargs -n 1 touch', 'bash -lc "sh -c \'touch m\'"', 'eval touch m', 'find . -exec touch {} +', 'env -S "touch m"',
      'bash <<EOF\ntouch m\nEOF', 'f() { touch m; }', 'case a in a) touch m;; esac', 'touch m; echo "', 'rm -f -r x', 'time touch m', 'tou\\\nch m',
    ],
    person: ['$X m', 'eval "$y"', 'echo a | sh', 'git $X', 'echo push | xargs git', 'tou?h m', '{touch,m}', 'bash <(echo a)'],
    default: ['git commit -m "$X push"', 'mkdir touch', 'bash build.sh', 'xargs -0 grep touch', 'rm "$f"', 'command -v touch', 'git -C "$d" add .'],
  }))

  test('the read-only list', () => check({}, {
    allow: ['ls -la src', 'cat a.txt | head -n 1 | wc -l', 'rg -n text', 'grep -rn text src', 'grep -r --include="*.ts" text .', 'find . -name "*.ts"', 'sed -n 1,5p a.txt', '[ -f a.txt ] && pwd', 'git status'],
    default: ['cat *', 'cat $X', 'rg --pre x text', 'find . -delete', 'sort -o m a.txt', 'uniq a.txt m', 'sed -n "w m" a.txt', 'grep -R text .', 'tail -f a.txt', './ls'],
    ask: ['cat .env', 'ls ../outside', 'ls link/', 'cat ~/x', 'rg --hidden text', 'rg -g .env text', 'grep -r text', 'rg -e text .env', 'cat /proc/self/environ'],
  }))

  test('another shell', () => check({ shell: { program: 'zsh' }, commands: { allow: ['ls'], deny: ['touch'] } }, {
    ask: ['ls'], deny: ['ls; touch m', 'bash -c "touch m"'], person: ['$X m'],
  }))

  test.each([
    ['npm test -- a', 'npm test'], ['npm run lint --fix', 'npm run lint'], ['git commit -m "a b"', 'git commit'], ['pytest -x a', 'pytest'],
    ['rm -r out', undefined], ['node a.js', 'node a.js'], ['bash', undefined], ['python -c "a b"', undefined], ['rm $X', undefined], ['npm run', undefined],
  ])('%s proposes %s', async (line, rule) => {
    expect((await judge(line)).find(({ byDefault }) => byDefault)?.rule?.text).toBe(rule)
  })
})

// prettier-ignore
describe('git', () => {
  const sh = (script: string) => execFileSync('bash', ['-ec', `git() { command git -c user.name=a -c user.email=a@example.com "$@"; }; ${script}`], { cwd: root, stdio: 'pipe' })
  beforeEach(() => void sh('git init -q; echo k > a.key; git add a.key; git commit -qm one; git add a.txt; git commit -qm two; echo b >> a.txt'))

  test('reads, but shows no secret', () => check({}, {
    allow: ['git status -sb', 'git log --oneline -5', 'git diff', 'git show', 'git show HEAD:a.txt', 'git -C src log -p -1', 'git branch -a', 'git blame a.txt', 'git show --stat HEAD~1', 'git rev-parse HEAD'],
    default: ['git branch x', 'git log --output=m', 'git -c a=b status', 'git diff --no-index a.txt .env', 'git diff --ext-diff', `git show ${String(sh('git rev-parse HEAD:a.key')).trim()}`],
    ask: ['git show HEAD:a.key', 'git log -p', 'git show HEAD~1', 'git grep k', 'git diff a.txt ../outside/x', 'git -C .. status'],
  }))

  test.each([
    'git config core.fsmonitor "touch marker"',
    'git config diff.x.textconv "touch marker"',
    'git config -f more filter.x.clean "touch marker"; git config include.path ../more',
    'printf "#!/bin/sh\\ntouch marker" > .git/hooks/post-index-change; chmod +x .git/hooks/post-index-change',
    'git init -q sub; git -C sub commit -q --allow-empty -m a; git add sub; git -C sub config core.fsmonitor "touch ../marker"',
    'git init -q --bare src',
  ])('asks after %s', async (setup) => {
    sh(setup)
    expect(await outcome('cd src && git diff')).toBe('default')
    expect(['a.txt', '.env'].map((name) => isTracked(join(root, name)))).toEqual([true, false])
    expect(existsSync(join(root, 'marker'))).toBe(false)
  })
})

// prettier-ignore
describe('a hidden command never runs unasked', () => {
  const HIDING = [
    'echo a; §', 'echo a && §', 'echo a | §', 'echo a\n§', '(§)', '{ §; }', 'echo $(§)', 'echo "$(§)"', 'echo `§`', 'echo "`§`"', 'cat <(§)',
    'x=$(§) echo', 'echo ${x:-$(§)}', 'echo "${x:-`§`}"', 'echo $(( $(§) ))', 'cat <<E\n$(§)\nE', 'cat <<E\n`§`\nE', 'cat <<-E\n\t$(§)\n\tE',
    "cat <<'E'\n§\nE", "cat <<'E'\nE\n§\nE", 'cat <<E && §\na\nE', 'cat <<< "$(§)"', "echo '§'", 'echo "§"', 'echo # §', 'echo a#; §', 'echo \\\n§',
    'if true; then §; fi', 'for x in $(§); do echo; done', 'f() { §; }; f', "x='a[$(§)]'; echo $((x))", "[ -v 'a[$(§)]' ]", 'echo >/dev/null §', '! §',
  ]
  const NOISE = ['\\', '\\\n', '\n', '\n\\', ' ', '\t', '\r', "'", '"', '`', '#', '$', "$'", '(', ')', '{', '}', ';', '&', '|', '<', '\\ ', '=', 'E', '\u00a0', ' == ', ' =~ ']
  const lines = fc
    .tuple(fc.array(fc.constantFrom(...HIDING), { minLength: 1, maxLength: 3 }), fc.array(fc.tuple(fc.nat(200), fc.constantFrom(...NOISE)), { maxLength: 3 }))
    .map(([layers, noise]) => {
      let line = layers.reduce((inner, layer) => layer.replace('§', () => inner), '§')
      for (const [place, text] of noise) line = line.slice(0, place % (line.length + 1)) + text + line.slice(place % (line.length + 1))
      return line.replace('§', 'touch marker')
    })
  const runs = { seed: 20_240_229, numRuns: Number(process.env.PROPERTY_RUNS ?? 3000) }
  const leavesMarker = (line: string): boolean => {
    rmSync(join(root, 'marker'), { force: true })
    spawnSync('bash', ['--noprofile', '--norc', '-c', line], { cwd: root, input: '', timeout: 5000 })
    return existsSync(join(root, 'marker'))
  }

  test('in bash itself', async () => {
    expect(leavesMarker('echo "$(touch marker)"')).toBe(true)
    let ran = 0
    await fc.assert(fc.asyncProperty(lines, async (line) => {
      if ((await outcome(line, { commands: { allow: ['echo', 'cat', '['] } })) !== 'allow') return
      ran++
      expect(leavesMarker(line)).toBe(false)
    }), runs)
    expect(ran).toBeGreaterThan(100)
  })
})
