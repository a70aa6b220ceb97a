import { DEADLINE_MS } from '../../tenancy/marketplace/metering.ts'

/** Makes a call to AWS, which ends when its time is up or the server stops. */
export async function inTime<Reply>(
  stopping: AbortSignal,
  call: (options: { abortSignal: AbortSignal }) => Promise<Reply>,
): Promise<Reply> {
  stopping.throwIfAborted()
  const control = new AbortController()
  const abort = (): void => control.abort()
  const timer = setTimeout(abort, DEADLINE_MS)
  stopping.addEventListener('abort', abort)
  try {
    return await call({ abortSignal: control.signal })
  } finally {
    clearTimeout(timer)
    stopping.removeEventListener('abort', abort)
  }
}
