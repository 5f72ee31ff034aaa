// The JavaScript kernel. terminal/frames.ts describes what it speaks. The block keeps its names from the code it runs.
/* eslint-disable @typescript-eslint/no-require-imports -- It runs as the script of `node --eval`. */
{
  const fs = require('node:fs')
  const { Session } = require('node:inspector')
  const { WriteStream } = require('node:tty')
  const { inspect } = require('node:util')
  const { promiseHooks } = require('node:v8')
  const { Script } = require('node:vm')
  const { Worker } = require('node:worker_threads')

  /** Runs on a thread of its own, which hears Ctrl-C even while the code is in an endless loop. */
  const listen = () => {
    const { parentPort } = require('node:worker_threads')
    const device = process.platform === 'win32' ? '\\\\.\\CONIN$' : '/dev/tty'
    const terminal = new (require('node:tty').ReadStream)(require('node:fs').openSync(device, 'r+')).setRawMode(true)
    let typed = ''
    let reminder
    function interrupt() {
      const session = new (require('node:inspector').Session)()
      session.connectToMainThread()
      session.post('Runtime.terminateExecution', () => session.disconnect())
      // If nothing was running, it is the handler of the first of these that gets terminated.
      reminder ??= setInterval(() => parentPort.postMessage({ interrupted: true }), 50)
    }
    terminal.setEncoding('latin1').on('data', (text) => {
      if (text.includes('\x03')) return interrupt()
      typed += text
      if (!text.includes('.')) return
      clearInterval(reminder)
      reminder = undefined
      const request = typed.slice(typed.lastIndexOf('#') + 1, typed.lastIndexOf('.'))
      parentPort.postMessage({ code: Buffer.from(request, 'base64').toString() })
      typed = ''
    })
    parentPort.postMessage({ ready: true })
  }

  delete process.env.ELECTRON_RUN_AS_NODE
  // Or a fork would start another kernel.
  process.execArgv = []
  // The terminal is the kernel's alone: code that reads standard input finds it empty.
  fs.closeSync(0)
  fs.openSync(require('node:os').devNull, 'r')

  // A stream that is interrupted in the middle of a write waits for its end forever, so all output takes one that can be replaced.
  let output = new WriteStream(1)
  function write(...args) {
    output.write(...args)
    // A terminal is written to at once, so no writer has to wait for a drain.
    return true
  }
  process.stdout.write = process.stderr.write = write
  const send = (word) => write(`\x1b]7770;${word}\x07`)
  /** One for each call, so that a call that was given up on leaves nothing waiting in the inspector. */
  let session
  const post = (method, params) =>
    new Promise((resolve, reject) =>
      session.post(method, params, (error, result) => (error ? reject(error) : resolve(result))),
    )

  /** The value itself, for the inspector's description of it. */
  async function valueOf({ objectId, value, unserializableValue }) {
    const key = 'outrigger.value'
    const global = await post('Runtime.evaluate', { expression: 'globalThis' })
    await post('Runtime.callFunctionOn', {
      objectId: global.result.objectId,
      functionDeclaration: `function (value) { this[Symbol.for('${key}')] = value }`,
      arguments: [{ objectId, value, unserializableValue }],
    })
    const found = globalThis[Symbol.for(key)]
    delete globalThis[Symbol.for(key)]
    return { value: found }
  }

  const IMPORT = /^import\s*(?:([\w$\s,*{}]+?)\s*from\s*)?(['"][^'"\n]+['"])(?:\s*with\s*(\{[^}]*\}))?;?/

  /** Turns the import statement that the parser stopped at into `await import()`, on as many lines. */
  function withoutImport(code, { exception, lineNumber, columnNumber }) {
    if (!exception?.description?.startsWith('SyntaxError: Cannot use import statement')) return undefined
    const at = code.split('\n', lineNumber).reduce((sum, line) => sum + line.length + 1, columnNumber)
    const [statement, clause = '', from, attributes = '{}'] = IMPORT.exec(code.slice(at)) ?? []
    if (!statement) return undefined
    const loaded = `await import(${from}, { with: ${attributes} })`
    const [, named = ''] = /\{([^}]*)\}/.exec(clause) ?? []
    const [, whole] = /\*\s*as\s+([\w$]+)/.exec(clause) ?? []
    const [first] = /^[\w$]+/.exec(clause) ?? []
    const names = `${first ? `default: ${first},` : ''} ${named.replace(/\s+as\s+/g, ': ')}`
    const line = `const { ${names} } = ${loaded}${whole ? `, ${whole} = ${loaded}` : ''};`.replace(/\s*\n\s*/g, ' ')
    return code.slice(0, at) + line + statement.replace(/[^\n]/g, '') + code.slice(at + statement.length)
  }

  // What the inspector runs has no module loader, so its `import()` goes through ours. The name keeps the columns.
  Object.defineProperty(globalThis, '$mport', { value: (name, options) => import(name, options) })

  /** A stray `@` breaks code, and does no harm to a string or a comment. */
  function isCode(code, at) {
    try {
      new Script(`async () => {${code.slice(0, at)}@${code.slice(at)}\n}`)
      return false
    } catch (error) {
      return error.message === 'Invalid or unexpected token'
    }
  }

  const withOurImport = (code) =>
    code.replace(/(?<![\w$.#])import(?=\s*\()/g, (word, at) => (isCode(code, at) ? '$mport' : word))

  /** Node crashes if the promise that the inspector waits for, which is the first that the code makes, is collected. */
  const awaited = new Set()

  /** Gives the value of the last statement, or throws what the code threw. */
  async function evaluate(code, name) {
    awaited.clear()
    // The first of them is that of `post`.
    const stop = promiseHooks.onInit((promise) => awaited.add(promise).size === 2 && stop())
    // REPL mode allows `await` at the top, and declaring a name again.
    const { result, exceptionDetails } = await post('Runtime.evaluate', {
      expression: `${withOurImport(code)}\n//# sourceURL=${name}`,
      replMode: true,
    })
    if (!exceptionDetails) return (await valueOf(result)).value
    const rewritten = withoutImport(code, exceptionDetails)
    if (rewritten) return evaluate(rewritten, name)
    const { value: error } = await valueOf(exceptionDetails.exception ?? { value: exceptionDetails.text })
    if (error instanceof SyntaxError && !error.stack.includes(name))
      error.stack = `${error}\n    at ${name}:${exceptionDetails.lineNumber + 1}:${exceptionDetails.columnNumber + 1}`
    throw error
  }

  const OWN_FRAME =
    /\n +at .*(\[eval\]|node:(inspector|internal|events)|new Promise \(<anonymous>\))[^\n{]*?(?= \{$|$)/gm
  const complain = (error) => write(`Uncaught ${inspect(error).replace(OWN_FRAME, '')}\n`)
  let calls = 0
  let running

  function finish(call, word) {
    if (running !== call) return
    running = undefined
    if (output.writableLength > 0) output = new WriteStream(1)
    session.disconnect()
    awaited.clear()
    // After the timers that are already due, and the report of a rejection that nothing handles.
    setTimeout(send, 1, word)
  }

  async function run(code) {
    const call = (running = ++calls)
    session = new Session()
    session.connect()
    try {
      const value = await evaluate(code, `call-${call}`)
      if (running === call && value !== undefined) write(`${inspect(value, { depth: 4, maxStringLength: null })}\n`)
      finish(call, 'ok')
    } catch (error) {
      if (running === call && error?.code !== 'ERR_INSPECTOR_COMMAND') complain(error)
      finish(call, 'failed')
    }
  }

  process.on('uncaughtException', complain).on('unhandledRejection', complain)
  new Worker(`(${listen})()`, { eval: true, execArgv: [] })
    .on('message', ({ ready, interrupted, code }) => {
      if (ready) send('ready')
      else if (!interrupted) void run(code)
      else if (running) finish(running, 'failed')
    })
    .on('error', (error) => {
      complain(error)
      process.exit(1)
    })
}
