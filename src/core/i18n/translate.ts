import type { I18n } from '@lingui/core'
import { englishText } from './english.ts'
import type { Message } from './message.ts'

/** The message in the instance's language, or in English where its catalogue lacks it. */
export function translate(i18n: I18n, message: Message | string): string {
  if (typeof message === 'string') return message
  const values = Object.entries(message.values ?? {}).map(([name, value]) => [
    name,
    typeof value === 'object' ? translate(i18n, value) : value,
  ])
  const resolved: Message = { ...message, values: Object.fromEntries(values) }
  try {
    if (Array.isArray(i18n.messages[message.id])) {
      return i18n._(message.id, resolved.values) || englishText(resolved)
    }
  } catch {
    // A damaged entry is no worse than a missing one.
  }
  return englishText(resolved)
}
