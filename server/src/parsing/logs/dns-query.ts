import { msg, type Message } from '../../../../src/contract/i18n/message.ts'
import type { NetworkEvent } from '../events/event.ts'
import { canonicalAddress, canonicalName } from '../events/canonical.ts'
import { excerpt } from '../files/tally.ts'

export const MALFORMED_QUERY: Message = msg('The query is cut short or malformed.')

const MAX_IDENTITY_LENGTH = 255
// `toUpperCase` leaves compiled code on every call.
const UPPER_CASE = /^[A-Z]{1,32}$/
const KEYWORD = /^[\w*-]{1,32}$/

/** A query type, response code or method in upper case. Free text is none. */
export function keyword(text: string | undefined): string | undefined {
  if (!text || UPPER_CASE.test(text)) return text || undefined
  return KEYWORD.test(text) ? text.toUpperCase() : undefined
}

/** A machine's or a person's name. The store takes neither a NUL nor half a surrogate pair. */
export function identityOf(text: string | undefined): string | undefined {
  return text?.replaceAll('\0', '').trim().slice(0, MAX_IDENTITY_LENGTH).toWellFormed() || undefined
}

/** Checks the fields that every DNS log has, and gives the event or what is wrong. */
export function dnsQuery(
  time: number | undefined,
  clientText = '',
  nameText = '',
  queryType?: string,
): NetworkEvent | Message {
  if (time === undefined) return msg('The line has no time that can be read.')
  if (Number.isNaN(time)) return msg('The date or time on this line does not exist.')
  const client = canonicalAddress(clientText)
  if (!client) return msg('"{value}" is not an IP address.', { value: excerpt(clientText) })
  const destination = canonicalName(nameText)
  if (!destination) return msg('"{value}" is not a DNS name.', { value: excerpt(nameText) })
  return { time, source: 'dns-queries', client, destination, queryType: keyword(queryType) }
}
