import { msg, type Message } from '../../../../src/contract/i18n/message.ts'
import {
  formatOf,
  TRANSPORT_OF,
  type AlertFormat,
} from '../../../../src/contract/rules/alert-formats.ts'
import { validateEmail } from '../../../../src/contract/rules/validation.ts'
import { checkFields } from '../../platform/http/refusal.ts'
import { sendsMail } from '../../platform/mail/settings.ts'
import { urlProblem } from '../../platform/outbound/guarded-fetch.ts'
import type { Services } from '../../platform/services/services.ts'
import { normalizeEmail } from '../../tenancy/sessions/credentials.ts'
import { syslogProblem } from './syslog.ts'

export interface Destination {
  format: AlertFormat
  /** What may be shown of it. */
  origin: string
  url: string
}

function mailProblem(services: Services, address: string): Message | undefined {
  if (sendsMail(services)) return validateEmail(address)
  return msg('This server has no mail server set, so it cannot send alerts by mail.')
}

/** With no format chosen, a URL that asks for none keeps the channel's, if that can go there. */
export function readDestination(
  services: Services,
  given: string,
  chosen?: AlertFormat,
  earlier: AlertFormat = 'sonde',
): Destination {
  const text = given.trim()
  const format = chosen ?? formatOf(text) ?? (TRANSPORT_OF[earlier] === 'http' ? earlier : 'sonde')
  if (format === 'mail') {
    const address = normalizeEmail(text.replace(/^mailto:/i, ''))
    checkFields({ url: mailProblem(services, address) })
    return { format, origin: address, url: `mailto:${address}` }
  }
  checkFields({ url: (format === 'cef' ? syslogProblem : urlProblem)(services, text) })
  const { protocol, host, href } = new URL(text)
  return { format, origin: `${protocol}//${host}`, url: href }
}

export function checkFormatChange(earlier: AlertFormat, format: AlertFormat): void {
  if (TRANSPORT_OF[earlier] === TRANSPORT_OF[format]) return
  checkFields({ url: msg('This format needs another destination') })
}
