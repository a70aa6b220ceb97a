import { once } from 'node:events'

export type Settings = Record<string, string | undefined>

/** Registers a step of stopping. Steps run in the reverse order. */
export type OnStop = (step: () => unknown) => void

export interface Example {
  url: string
  sondeUrl: string
  /** What to tell the person who started it. */
  instructions: string[]
  stop: () => Promise<void>
}

/** Sets something up, and undoes what was begun if that fails half way. */
export async function withCleanUp<Started>(
  setUp: (onStop: OnStop) => Promise<Started>,
): Promise<Started & Pick<Example, 'stop'>> {
  const steps: (() => unknown)[] = []
  async function stop(): Promise<void> {
    while (steps.length > 0) await steps.pop()?.()
  }
  try {
    return { ...(await setUp((step) => steps.push(step))), stop }
  } catch (error) {
    await stop()
    throw error
  }
}

/** Runs an example until it is interrupted. */
export async function runExample(start: (settings: Settings) => Promise<Example>): Promise<void> {
  const interruption = new AbortController()
  const interrupted = once(interruption.signal, 'abort')
  // Not `once`: npm passes on a Ctrl+C that the terminal has sent here already.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(signal, () => interruption.abort())

  const { DEMO_PORT, SONDE_URL, SONDE_PARTNER_KEY } = process.env
  if (!SONDE_URL) console.log('Starting a throw-away Sonde. This takes about half a minute…')
  try {
    const example = await start({ DEMO_PORT, SONDE_URL, SONDE_PARTNER_KEY })
    console.log(['', ...example.instructions, '', 'Press Ctrl+C to stop.'].join('\n'))
    await interrupted
    await example.stop()
  } catch (error) {
    if (!interruption.signal.aborted) console.error((error as Error).message)
    process.exitCode = 1
  }
}
