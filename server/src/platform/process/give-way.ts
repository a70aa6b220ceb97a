import { setImmediate, setTimeout as sleep } from 'node:timers/promises'

// A call makes many round trips to the database, and each would wait behind a slice of bulk work.
// The event loop belongs to the process, and so does this state.

/** A call that takes longer, such as an export, is bulk work itself. */
const LONGEST_CALL_MS = 500
/** However many calls come, bulk work gets a quarter of the time. */
const SHARE_MS = { wait: 150, work: 50 }
const POLL_MS = 2

const calls = new Set<{ since: number }>()

/** Has bulk work wait for a call that someone is watching. Gives what ends that. */
export function takePriority(): () => void {
  const call = { since: performance.now() }
  calls.add(call)
  return () => void calls.delete(call)
}

function mustWait(): boolean {
  const now = performance.now()
  for (const call of calls) if (now - call.since > LONGEST_CALL_MS) calls.delete(call)
  if (calls.size === 0) return false
  return now % (SHARE_MS.wait + SHARE_MS.work) < SHARE_MS.wait
}

/** A pause in bulk work, which lasts while such calls are under way. */
export async function giveWay(): Promise<void> {
  await setImmediate()
  while (mustWait()) await sleep(POLL_MS)
}
