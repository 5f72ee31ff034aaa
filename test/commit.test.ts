// Commits of a conversation's changes, with real git.
import fs from 'node:fs'
import { delimiter } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { take } from './support/undo'
import { call, createWorld, edit, read, shell, write } from './support/world'

const lines = (changed = {}, count = 12) =>
  Array.from({ length: count }, (_, at) => `${changed[at + 1] ?? `line ${at + 1}.`}\n`).join('')
const change = (path, from, to) => [read(path), edit(path, from, to)]

async function repository(files = { 'a.txt': lines() }, settings = '') {
  const world = await createWorld(files)
  world.sh(`git init -qb main; git config user.name Me; git config user.email me@example.com; ${settings}
    git add .; git commit -qm first`)
  async function commits() {
    const core = await world.core()
    return core.commitsOf(core.conversations(core.openProject(world.root).id)[0], new AbortController().signal)
  }
  return {
    ...world,
    commits,
    status: () => world.git('status', '--short'),
    show: (name) => world.git('show', name),
    questions: async () => (await (await commits()).plan()).files.map(({ name, question }) => [name, question]),
    async commit(request) {
      const own = await commits()
      return own.commit(await own.plan(), { message: 'Change', ...request })
    },
  }
}

describe.skipIf(process.platform === 'win32')('a commit', () => {
  test('names a file that the user has renamed since, until they have committed that themselves', async () => {
    const world = await repository()
    await world.turn([...change('a.txt', 'line 2.', 'two'), write('new.txt', 'new')])
    world.git('mv', 'a.txt', 'b.txt')
    const omitted = async () => (await (await world.commits()).plan()).omitted
    expect(await omitted()).toEqual([{ path: world.path('a.txt'), reason: 'gone' }])
    world.sh('git add b.txt; git commit -qm renamed')
    expect(await omitted()).toEqual([])
  })

  test('holds the files that an undo has left out, and none that it took back around the user’s lines', async () => {
    const world = await repository({ 'a.txt': lines(), 'b.txt': lines() })
    await world.turn([...change('a.txt', 'line 2.', 'two'), ...change('b.txt', 'line 2.', 'two'), write('c.txt', 'c')])
    world.put('b.txt', lines({ 2: 'two', 9: 'mine' }))
    await take(world, 'undo', ['a.txt'])
    expect(await world.questions()).toEqual([['a.txt', undefined]])
  })

  test('plus what remains in the index and the tree is what was there before', async () => {
    // Each line has one owner, so what each place must hold afterwards is known.
    const owners = ['nobody', 'nobody', 'agent', 'agent', 'agentLater', 'staged', 'unstaged', 'savedLater', 'reverted']
    const line = fc.tuple(fc.constantFrom(...owners), fc.constantFrom('replace', 'replace', 'insert', 'remove'))
    const world = await repository()
    const property = fc.asyncProperty(
      fc.array(line, { minLength: 4, maxLength: 14 }),
      fc.constantFrom('\n', '\r\n'),
      async (plan, end) => {
        fc.pre(plan.some(([owner]) => owner.startsWith('agent')))
        const textWith = (...done) =>
          plan
            .flatMap(([owner, action], at) => {
              const changed = { replace: [`${owner} ${at}`], insert: [`line ${at}`, `${owner} ${at}`], remove: [] }[
                action
              ]
              return [...(done.includes(owner) ? changed : [`line ${at}`]), `between ${at}`]
            })
            .map((text) => text + end)
            .join('')
        const byAgent = (...done) => (
          world.put('../outside/next', textWith(...done)),
          shell('cat ../outside/next > a.txt')
        )
        world.put('a.txt', textWith())
        world.sh('git commit -qam base --allow-empty')
        world.put('a.txt', textWith('staged'))
        world.git('add', 'a.txt')
        const before = ['staged', 'unstaged']
        world.put('a.txt', textWith(...before))
        const { conversation } = await world.turn([byAgent(...before, 'agent', 'reverted')])
        world.put('a.txt', textWith(...before, 'agent', 'savedLater'))
        const all = [...before, 'agent', 'savedLater', 'agentLater']
        await world.turn([byAgent(...all)], { in: conversation })

        expect(await world.questions()).toEqual([['a.txt', undefined]])
        await world.commit()
        expect(world.show('HEAD:a.txt')).toBe(textWith('agent', 'agentLater'))
        expect(world.show(':a.txt')).toBe(textWith('agent', 'agentLater', 'staged'))
        expect(world.text('a.txt')).toBe(textWith(...all))
      },
    )
    await fc.assert(property, { seed: 26, numRuns: 25 })
  }, 120_000)

  test('leaves out ignored files, undone turns and the user’s files, and keeps modes, links and odd names', async () => {
    const world = await repository({ 'a.txt': lines(), 'run.sh': 'true\n', gone: 'x\n', '.gitignore': '*.log\n' })
    world.put('mine.txt', 'mine\n')
    const odd = '-é "x"\t*.txt'
    const script = shell(
      'chmod +x run.sh; ln -s a.txt link; rm gone; mkdir gone; echo y > gone/inner; echo z > out.log',
    )
    const { conversation } = await world.turn([script, write(odd, 'odd\n')])
    await world.turn([write('undone.txt', 'no\n')], { in: conversation })
    const { undo } = await world.core()
    await undo.apply(await undo.plan('undo', [undo.next(world.root, 'undo')]))
    const message = '--amend $(touch pwned)\n\n# Not a comment'
    await world.commit({ message })
    expect(world.status()).toBe('?? mine.txt\n')
    expect(world.git('ls-tree', '-r', '--format=%(objectmode)', 'HEAD', 'link', 'run.sh')).toBe('120000\n100755\n')
    expect(world.git('log', '-1', '--format=%an %B').trim()).toBe(`Me ${message}`)
    await expect(world.commit()).rejects.toThrow('nothing to commit')
  })

  test('a later one holds only what came since, also where that changes or removes committed lines', async () => {
    const world = await repository()
    // Git's times are whole seconds, so the commit before the conversation can seem later than its steps.
    world.git('commit', '--amend', '--no-edit', `--date=${new Date(Date.now() + 60_000).toISOString()}`)
    world.put('a.txt', lines({ 1: 'mine' }))
    const { conversation } = await world.turn([...change('a.txt', 'line 5.', 'one'), edit('a.txt', 'line 9.', 'debug')])
    await world.commit()
    await world.turn([...change('a.txt', 'one', 'two')], { in: conversation })
    expect(await world.questions()).toEqual([['a.txt', undefined]])
    await world.commit()
    await world.turn([...change('a.txt', 'debug', 'line 9.')], { in: conversation })
    await world.commit()
    expect(world.show('HEAD:a.txt')).toBe(lines({ 5: 'two' }))
    expect(world.status()).toBe(' M a.txt\n')
  })

  test('asks where the user’s lines would go along', async () => {
    const names = ['on-top', 'edited-after', 'moved', 'stashed', 'staged-only', 'staged-by-user']
    const world = await repository(Object.fromEntries(names.map((name) => [name, lines()])))
    for (const name of ['on-top', 'moved', 'stashed', 'staged-only']) world.put(name, lines({ 2: 'mine', 11: 'other' }))
    world.git('add', 'staged-only')
    world.put('staged-only', lines())
    world.put('untracked', lines())
    await world.turn([
      ...change('stashed', 'mine', 'mine, better'),
      shell('git stash -q -- stashed'),
      shell('git stash pop -q'),
      ...change('on-top', 'mine', 'mine, better'),
      ...['edited-after', 'staged-only', 'untracked', 'staged-by-user'].flatMap((name) =>
        change(name, 'line 2.', 'agent'),
      ),
      () => void world.git('add', 'staged-by-user'),
      edit('staged-by-user', 'agent', 'agent again'),
      call('move_path', { from: 'moved', to: 'there' }),
    ])
    world.put('edited-after', lines({ 2: 'agent, and mine' }))
    const asked = (await world.questions()).flatMap(([name, question]) => (question ? name : []))
    expect(asked).toEqual(['edited-after', 'moved', 'on-top', 'staged-only', 'stashed', 'there', 'untracked'])

    const refused = await world.cli(['commit', '-m', 'Change'])
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/on-top.*--yes/) })
    expect(await world.cli(['commit', '-m', 'Change', '--yes', '--except', 'untracked'])).toMatchObject({ code: 0 })
    expect(world.show('HEAD:on-top')).toBe(lines({ 2: 'mine, better' }))
    expect(world.status()).toContain('?? untracked')
  })

  test('goes through the user’s line ends, filters and signing', async () => {
    const crlf = (changed) => lines(changed).replaceAll('\n', '\r\n')
    const world = await repository(
      { 'a.txt': crlf(), 'b.loud': lines(), '.gitattributes': '*.loud filter=loud\n' },
      `git config core.autocrlf true; git config filter.loud.clean 'tr a-z A-Z'; git config gpg.format ssh
       printf '#!/bin/sh\\nfor last; do :; done; echo SIGNED > "$last.sig"\\n' > ../outside/sign; chmod +x ../outside/sign
       git config gpg.ssh.program "$PWD/../outside/sign"; git config user.signingKey key; git config commit.gpgSign true`,
    )
    world.put('a.txt', crlf({ 1: 'mine' }))
    world.put('b.loud', lines({ 1: 'mine' }))
    await world.turn(['a.txt', 'b.loud'].flatMap((name) => change(name, 'line 9.', 'agent')))
    await world.commit()
    expect(world.show('HEAD:a.txt')).toBe(lines({ 9: 'agent' }))
    expect(world.show('HEAD:b.loud')).toBe(lines({ 9: 'agent' }).toUpperCase())
    expect(world.git('cat-file', 'commit', 'HEAD')).toContain('gpgsig SIGNED')
  })

  test('says why it cannot be made, and then leaves everything as it was', async () => {
    const world = await repository()
    await world.turn([write('new.txt', 'new\n')])
    const picture = () => world.status() + world.git('for-each-ref') + world.git('worktree', 'list')
    const before = picture()
    async function expectRefusal(setUp, tearDown, words, flags = []) {
      world.sh(setUp)
      const env = {
        GIT_CONFIG_GLOBAL: '/dev/null',
        EMAIL: undefined,
        GIT_AUTHOR_EMAIL: undefined,
        GIT_COMMITTER_EMAIL: undefined,
      }
      const { code, stderr } = await world.cli(['commit', '-m', 'Change', ...flags], { env })
      world.sh(tearDown)
      expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining(words) })
      expect(picture()).toBe(before)
    }
    const hook = [
      'printf "#!/bin/sh\\necho too long; exit 1" > .git/hooks/commit-msg; chmod +x .git/hooks/commit-msg',
      'rm .git/hooks/commit-msg',
    ]
    await expectRefusal(...hook, 'too long')
    await expectRefusal(...hook, 'too long', ['--branch', 'fix'])
    await expectRefusal('touch .git/index.lock', 'rm .git/index.lock', 'index is locked')
    await expectRefusal('git rev-parse HEAD > .git/MERGE_HEAD', 'rm .git/MERGE_HEAD', '"git merge" is unfinished')
    await expectRefusal(
      'git config user.useConfigOnly true; git config --unset user.email',
      'git config user.email me@example.com',
      'who you are',
    )
    await expectRefusal('', '', 'exists already', ['--branch', 'main'])
    await expectRefusal('', '', 'name of a branch', ['--branch=-f'])
  })

  test('gives back the index when it is interrupted in a hook, and refuses a plan that is out of date', async () => {
    const world = await repository()
    await world.turn([write('new.txt', 'new\n')])
    world.put('.git/hooks/pre-commit', '#!/bin/sh\ntouch ../outside/started; sleep 300\n', 0o755)
    const { child, done } = world.start(['commit', '-m', 'Change'])
    await expect.poll(() => fs.existsSync(`${world.outside}/started`), { timeout: 30_000 }).toBe(true)
    child.kill('SIGINT')
    expect((await done).code).toBe(130)

    const commits = await world.commits()
    const plan = await commits.plan()
    world.sh('echo mine > new.txt; git add new.txt')
    await expect(commits.commit(plan, { message: 'Change' })).rejects.toThrow('changed meanwhile')
    expect(world.show(':new.txt')).toBe('mine\n')
  })

  test('names what a hook has changed, and the index follows', async () => {
    const world = await repository()
    world.put('.git/hooks/pre-commit', '#!/bin/sh\necho formatted > new.txt; git add new.txt\n', 0o755)
    await world.turn([write('new.txt', 'new\n')])
    expect(await world.commit()).toMatchObject({ changedByHook: ['new.txt'] })
    expect(world.status()).toBe('')
  })

  test.each([undefined, 'new'])('is taken back if a hook stages the user’s work too, on branch %s', async (branch) => {
    const world = await repository()
    world.put('a.txt', lines({ 1: 'mine' }))
    world.put('mine.txt', 'mine\n')
    world.put('.git/hooks/pre-commit', '#!/bin/sh\ngit add --all\n', 0o755)
    await world.turn(change('a.txt', 'line 9.', 'agent'))
    const before = [world.git('for-each-ref'), world.status()]
    await expect(world.commit({ branch })).rejects.toThrow('your own changes in a.txt, mine.txt')
    expect([world.git('for-each-ref'), world.status()]).toEqual(before)
  })

  test('stages no reversal of a hook’s change in a file that the user has partly staged', async () => {
    const world = await repository()
    world.put('a.txt', lines({ 1: 'staged' }))
    world.git('add', 'a.txt')
    world.put('a.txt', lines({ 1: 'staged', 4: 'unstaged' }))
    // Like lint-staged, it formats what is staged and keeps the other hunks out.
    const format = `id=$(git show :a.txt | sed s/agent/AGENT/ | git hash-object -w --stdin)
      git update-index --cacheinfo 100644,$id,a.txt; sed s/agent/AGENT/ a.txt > next; mv next a.txt`
    world.put('.git/hooks/pre-commit', `#!/bin/sh\n${format}\n`, 0o755)
    await world.turn(change('a.txt', 'line 9.', 'agent'))
    await world.commit()
    expect(world.show('HEAD:a.txt')).toBe(lines({ 9: 'AGENT' }))
    expect(world.show(':a.txt')).toBe(lines({ 1: 'staged', 9: 'AGENT' }))
    expect(world.text('a.txt')).toBe(lines({ 1: 'staged', 4: 'unstaged', 9: 'AGENT' }))
  })

  test('of a draft passes a hook that looks for the repository by itself', async () => {
    const world = await repository()
    const hook = 'unset GIT_DIR GIT_WORK_TREE; git show :new.txt; echo formatted > new.txt; git add new.txt'
    world.put('.git/hooks/pre-commit', `#!/bin/sh -e\n${hook}\n`, 0o755)
    await world.turn([write('new.txt', 'new\n')], { draft: true })
    expect(await world.commit({ branch: 'fix' })).toMatchObject({ changedByHook: ['new.txt'] })
    expect(world.show('fix:new.txt')).toBe('formatted\n')
    expect(world.status()).toBe('')
  })

  test('warns of a detached HEAD, and leaves an index that scripts find clean', async () => {
    const world = await repository()
    world.git('checkout', '--detach')
    await world.turn(change('a.txt', 'line 9.', 'agent'))
    expect((await world.cli(['commit', '-m', 'Change'])).stdout).toContain('HEAD is detached')
    expect(world.git('diff-index', 'HEAD')).toBe('')
  })

  test('of a draft becomes a branch, with the project’s own hooks run on the draft’s files', async () => {
    const hook = '#!/bin/sh\necho "$(git branch --show-current) $(cat new.txt)" >> "$1"\n'
    const world = await repository({ 'a.txt': lines() }, 'git config core.hooksPath hooks')
    world.put('hooks/commit-msg', hook, 0o755)
    world.put('a.txt', lines({ 1: 'mine' }))
    await world.turn([write('new.txt', 'new\n'), shell('echo "exit 1" >> hooks/commit-msg')], { draft: true })
    const before = [world.status(), world.bytes('.git/index'), world.text('.git/HEAD')]
    expect((await world.cli(['commit', '-m', 'Change'])).stderr).toContain('--branch')
    expect(await world.cli(['commit', '-m', 'Change', '--branch', 'fix', '--except', 'hooks'])).toMatchObject({
      code: 0,
    })
    expect(world.git('log', '-1', '--format=%B', 'fix')).toContain('fix new')
    expect(world.git('diff', '--name-only', 'main', 'fix')).toBe('new.txt\n')
    expect([world.status(), world.bytes('.git/index'), world.text('.git/HEAD')]).toEqual(before)
  })

  test('can be a repository’s first', async () => {
    const world = await createWorld({ 'mine.txt': 'mine\n' })
    world.sh('git init -q; git config user.name Me; git config user.email me@example.com')
    await world.turn([write('new.txt', 'new\n')])
    expect(await world.cli(['commit', '-m', 'First'])).toMatchObject({ code: 0 })
    expect(world.git('status', '--short')).toBe('?? mine.txt\n')
  })

  test('gets its message from the log and the diff, without secrets', async () => {
    const world = await repository()
    await world.turn([shell('echo TOKEN=hunter2 > .env; echo visible > new.txt')])
    const commits = await world.commits()
    world.server.push({ text: '```\nAdd a file\n```' })
    expect(await commits.draftMessage(await commits.plan())).toBe('Add a file')
    const sent = JSON.stringify(world.server.requests.at(-1))
    expect(sent).toMatch(/first.*Do the task.*\+visible/)
    expect(sent).not.toContain('hunter2')
  })
})

describe.skipIf(process.platform === 'win32')('publishing', () => {
  async function withRemote(address) {
    const world = await repository()
    world.sh(`git init -q --bare ../outside/remote.git; git remote add origin '${address}'
      git config "url.$PWD/../outside/remote.git.insteadOf" '${address}'; git push -q origin main`)
    await world.turn([write('new.txt', 'new\n')])
    await world.commit({ branch: 'fix/a#1' })
    return { ...world, remote: (...args) => world.git('-C', '../outside/remote.git', ...args) }
  }
  const request = { branch: 'fix/a#1', title: '--fill & more', description: 'Why' }

  test('never forces, whatever the settings say', async () => {
    const world = await withRemote('https://forge.invalid/me/shop.git')
    world.sh(
      `git config remote.origin.push '+refs/heads/*:refs/heads/*'; git commit -q --allow-empty -m theirs; git push -q origin 'main:fix/a#1'`,
    )
    await expect((await world.commits()).push('fix/a#1')).rejects.toThrow('commits that you lack')
    expect(world.remote('log', '-1', '--format=%s', 'fix/a#1')).toBe('theirs\n')
  })

  test.each([
    [
      'https://me:secret@forge.invalid/me/shop.git',
      'https://forge.invalid/me/shop/compare/main...fix/a%231?expand=1&title=--fill+%26+more&body=Why',
    ],
    [
      'git@gitlab.invalid:group/sub/shop.git',
      'https://gitlab.invalid/group/sub/shop/-/merge_requests/new?merge_request%5Bsource_branch%5D=fix%2Fa%231',
    ],
  ])('pushes to %s, and gives the forge’s form', async (address, page) => {
    const world = await withRemote(address)
    const opened = await (await world.commits()).openPullRequest(request)
    expect(opened).toEqual({ isCreated: false, url: expect.stringContaining(page) })
    expect(world.remote('show', 'fix/a#1:new.txt')).toBe('new\n')
  })

  test('uses gh where that is signed in', async () => {
    const world = await withRemote('https://forge.invalid/me/shop.git')
    world.put(
      '../outside/bin/gh',
      '#!/bin/sh\nprintf "%s\\n" "$@" > ../outside/args; echo https://forge.invalid/pull/1\n',
      0o755,
    )
    vi.stubEnv('PATH', `${world.outside}/bin${delimiter}${process.env.PATH}`)
    onTestFinished(() => void vi.unstubAllEnvs())
    expect(await (await world.commits()).openPullRequest(request)).toEqual({
      isCreated: true,
      url: 'https://forge.invalid/pull/1',
    })
    expect(world.text('../outside/args')).toContain('pr\ncreate\n--base=main\n--head=fix/a#1\n--title=--fill & more\n')
  })
})

test.skipIf(process.platform === 'win32')(
  'comparisons and git_diff see into submodules, and a commit names what it leaves there',
  async () => {
    const world = await repository()
    world.sh(`(cd ../outside; git init -q engine; cd engine; echo 1 > speed; git add .; git commit -qm first)
    git -c protocol.file.allow=always submodule -q add ../outside/engine engine; git commit -qm engine
    git checkout -qb work; echo 2 > done.txt; git add .; git commit -qm work; touch a.txt; echo KEY=hunter2 > engine/.env`)
    const { results } = await world.turn([
      shell('echo 2 > engine/speed; echo new > new.txt'),
      call('git_diff'),
      call('git_diff', { path: 'engine/speed' }),
    ])
    for (const diff of results.slice(1)) expect(diff).toMatch(/\+\+\+ b\/engine\/speed\n.*\n-1\n\+2/)
    expect(results.join()).not.toContain('hunter2')
    expect(results[2]).not.toContain('new.txt')

    const core = await world.core()
    const paths = async (against) => (await core.compare(world.root, against)).files.map(({ path }) => path).sort()
    expect(await paths('head')).toEqual(['engine/.env', 'engine/speed', 'new.txt'])
    expect(await paths('base')).toEqual(['done.txt', 'engine/.env', 'engine/speed', 'new.txt'])
    expect((await (await world.commits()).plan()).omitted).toEqual([
      { path: world.path('engine/speed'), reason: 'innerRepository' },
    ])
    world.git('mv', 'a.txt', 'b.txt')
    expect((await core.compare(world.root, 'head')).files).toContainEqual(
      expect.objectContaining({ path: 'b.txt', movedFrom: 'a.txt' }),
    )
  },
)
