import type { Session } from '../../../core/session/types.ts'
import { emit, reportFault } from './events.ts'

/** Mistakes of the host's developer, who looks for them in the console. */
const SET_UP_FAULTS = ['invalid_api_base', 'origin_not_allowed']

/** Sends a session's events on as DOM events. Returns a function that stops doing so. */
export function relaySessionEvents(
  session: Session,
  source: () => EventTarget | undefined,
): () => void {
  return session.on((event) => {
    const target = source()
    if (!target) return
    if (event.type === 'signed-in')
      return void emit(target, 'sonde-signed-in', { user: event.user })
    if (event.type === 'signed-out') return void emit(target, 'sonde-signed-out')

    const { code, message } = event.error
    if (SET_UP_FAULTS.includes(code)) reportFault(target, code, message)
    else emit(target, 'sonde-error', { code, message })
  })
}
