import { sql, type RawBuilder } from 'kysely'
import ipaddr from 'ipaddr.js'
import { msg } from '../../../src/core/i18n/message.ts'
import { canonicalAddress, canonicalName } from '../formats/canonical.ts'
import { excerpt } from '../formats/tally.ts'
import { Refusal } from '../http/refusal.ts'
import { canonicalUrl } from '../intel/canonical-url.ts'
import { refang } from '../intel/parse-indicator.ts'

/** An address or a network, or else the name that a machine had at the time. */
export function clientFilter(companyId: number, text: string): RawBuilder<boolean> {
  const [, base = '', prefix] = /^([^/]+)(\/\d{1,3})?$/.exec(text) ?? []
  const address = canonicalAddress(base)
  if (address && (!prefix || ipaddr.isValidCIDR(address + prefix))) {
    return sql`client <<= ${address + (prefix ?? '')}::inet`
  }
  return sql`(client, quarter) in (
    select client, quarter from client_counts
    where company_id = ${companyId} and lower(client_name) = lower(${text}::text)
  )`
}

/** A name with its subdomains, or an address with the names that resolved to it. */
export function destinationFilter(written: string): RawBuilder<boolean> {
  const text = refang(written)
  const host = canonicalUrl(text)?.split('/', 1)[0]?.replace(/:\d+$/, '') ?? ''
  const address = canonicalAddress(text) ?? canonicalAddress(host)
  if (address) {
    return sql`(destination = ${address} or exists (
      select from jsonb_object_keys(answers) as answer_set
      where ${address}::text = any(string_to_array(answer_set, ' '))
    ))`
  }
  const name = host && canonicalName(host)
  if (name) return sql`right('.' || destination, ${name.length + 1}::int) = ${`.${name}`}`
  const reason = msg('"{value}" is not a domain, IP address or URL', { value: excerpt(written) })
  throw new Refusal(422, 'invalid', reason, { destination: [reason] })
}
