import { msg, type Message } from '../i18n/message.ts'

export const CHALLENGE_LIFETIME_MS = 15 * 60_000
const MAX_NAME_LENGTH = 100

export const NEEDS_HOST_NAME = msg(
  'Passkeys work only on a page with a host name and HTTPS, or on localhost',
)

/** Browsers refuse an IP address as a relying party, and any page that is not secure. */
export function canHavePasskeys(origin: string): boolean {
  const [, scheme, host = ''] = /^(https?):\/\/([^:[]+)/.exec(origin) ?? []
  return /^[\d.]*$/.test(host) ? false : scheme === 'https' || /(^|\.)localhost$/.test(host)
}

export function validatePasskeyName(name: string): Message | undefined {
  const { length } = [...name.trim()]
  if (length > 0 && length <= MAX_NAME_LENGTH) return undefined
  return msg('Please enter a name of at most {max} characters', { max: MAX_NAME_LENGTH })
}
