import { getBlockRules, type BlockRules } from '../../../src/core/wire/block-rules.ts'
import { API_PREFIX } from '../../../src/core/wire/endpoint.ts'
import { compileRules } from './block-rules.ts'
import { readState, writeState } from './durable-file.ts'
import type { Identity } from './identity.ts'
import { pause } from './pause.ts'

const PULL_MS = 10_000
const PULL_TIMEOUT_MS = 120_000
const NOTHING: BlockRules = { tag: '', blocked: [], allowed: [] }

export type Blocks = (name: string, targets?: string[]) => boolean

interface BlockingOptions {
  path: string
  identity: Identity
  warn: (line: string) => void
  stopping: AbortSignal
}

/** Gives undefined if the server's rules are still those with this tag. */
async function pull(
  { identity, stopping }: BlockingOptions,
  tag: string,
): Promise<BlockRules | undefined> {
  const call = new AbortController()
  const abort = (): void => call.abort()
  const timer = setTimeout(abort, PULL_TIMEOUT_MS)
  stopping.addEventListener('abort', abort)
  try {
    const response = await fetch(identity.server + API_PREFIX + getBlockRules.path, {
      headers: { authorization: `Bearer ${identity.key}`, ...(tag && { 'if-none-match': tag }) },
      redirect: 'manual',
      signal: call.signal,
    })
    const text = await response.text()
    if (response.status === 304) return undefined
    if (!response.ok) throw new Error(`HTTP ${response.status}`)
    return getBlockRules.reply?.create(JSON.parse(text))
  } finally {
    clearTimeout(timer)
    stopping.removeEventListener('abort', abort)
  }
}

/** Blocks by the stored rules at once, and follows the server's until the appliance stops. */
export async function startBlocking(options: BlockingOptions): Promise<Blocks> {
  const { path, warn, stopping } = options
  // A damaged copy must not keep the network's resolver from starting.
  const stored = await readState<BlockRules>(path, 'It will be pulled again.').catch(
    (error: Error) => warn(error.message),
  )
  let rules = getBlockRules.reply?.is(stored) ? stored : NOTHING
  let compiled = compileRules(rules)

  async function refresh(): Promise<void> {
    const next = await pull(options, rules.tag)
    if (!next) return
    compiled = compileRules(next)
    rules = next
    await writeState(path, next)
  }

  async function follow(): Promise<void> {
    while (!stopping.aborted) {
      await refresh().catch((error: Error) => {
        if (!stopping.aborted) warn(`The block list stays as it was (${error.message}).`)
      })
      await pause(PULL_MS, stopping)
    }
  }

  void follow()
  return (destination, answers) => compiled.match({ destination, answers }) !== undefined
}
