import { msg, type Message } from '../../../src/core/i18n/message.ts'
import { wallClock } from '../../../src/core/rules/wall-clock.ts'

export function timeZoneProblem(zone: string): Message | undefined {
  try {
    wallClock(zone)
    return undefined
  } catch {
    return msg('{zone} is not a time zone. Use a name such as Europe/Madrid', { zone })
  }
}
