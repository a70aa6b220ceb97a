import type { Mail } from '../../platform/mail/compose.ts'
import type { IncidentEvent } from './events.ts'

/** Each reader has a thread of their own, since a mailbox drops a Message-ID that it has seen. */
export function threadOf({ type, data }: IncidentEvent, reader: string): Mail['thread'] {
  return { id: `incident.${data.incident.id}.${reader}`, isFirst: type === 'incident.opened' }
}

/** For ticket systems that match by subject. Without "#", which they take for their own number. */
export function subjectTag({ data }: IncidentEvent): string {
  return `[INC-${data.incident.id.slice(-12)}]`
}
