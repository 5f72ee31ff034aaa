import { delimiter } from 'node:path'

const ADDED = /^(npm_|(INIT_CWD|NODE|COLOR)$)/
/** People set these themselves, and their commands may not reach the network without them. */
const NETWORK = /^npm_config_(registry|proxy|https_proxy|cafile)$/
const LAST_ADDED_FOLDER = /[\\/]node-gyp-bin$/

/** The environment as it was before `npm run`. The user's commands inherit it, and must not get our Node or tools. */
export function withoutNpm(env) {
  if (!env.npm_lifecycle_event) return env
  const kept = Object.entries(env).filter(([name]) => !ADDED.test(name) || NETWORK.test(name))
  const clean = Object.fromEntries(kept.map(([name, value]) => [name, /^path$/i.test(name) ? ownPath(value) : value]))
  // npm's choice where the user has made none.
  if (clean.EDITOR === 'vi') delete clean.EDITOR
  if (env.INIT_CWD) clean.PWD = env.INIT_CWD
  return clean
}

/** npm puts the node_modules/.bin of every folder above ours before the user's PATH, and then a folder of its own. */
function ownPath(path) {
  const folders = path.split(delimiter)
  return folders.slice(folders.findLastIndex((folder) => LAST_ADDED_FOLDER.test(folder)) + 1).join(delimiter)
}
