import { sql, type RawBuilder } from 'kysely'
import { msg } from '../../../../../src/contract/i18n/message.ts'
import { canonicalAddress, canonicalName } from '../../../parsing/events/canonical.ts'
import { excerpt } from '../../../parsing/files/tally.ts'
import { canonicalUrl } from '../../../parsing/indicators/canonical-url.ts'
import { refang } from '../../../parsing/indicators/parse-indicator.ts'
import { isUnderDomain } from '../../../traffic/events/read.ts'
import { inNetworks, readNetwork } from './networks.ts'
import type { Reading } from './term.ts'

type Test = (value: RawBuilder<unknown>) => RawBuilder<boolean>

/** DNS carries names that a URL's host cannot hold, or would read as escaped. They stay as written. */
function hostOf(text: string): string {
  const asName = text.includes('/') ? '' : text
  if (asName && /\\\d{3}|^[^?#]*%/.test(text)) return asName
  return canonicalUrl(text)?.split('/', 1)[0]?.replace(/:\d+$/, '') ?? asName
}

/** An address and a number after a slash. It is never read as a URL, even if it is no network. */
export function looksLikeNetwork(text: string): boolean {
  return canonicalAddress(/^([^/]+)\/\d{1,3}$/.exec(text)?.[1] ?? '') !== undefined
}

export function notANetwork(text: string): Reading {
  return {
    problem: msg('"{value}" is not a network, such as 10.0.0.0/24', { value: excerpt(text) }),
  }
}

function readHost(
  written: string,
  byAddress: (test: Test) => RawBuilder<boolean>,
  byName: (name: string) => RawBuilder<boolean>,
): Reading {
  const text = refang(written)
  const network = readNetwork(text)
  if (network) return { condition: byAddress((value) => inNetworks(value, [network])) }
  if (looksLikeNetwork(text)) return notANetwork(written)
  const host = hostOf(text.replace(/^\*\./, ''))
  const address = canonicalAddress(text) ?? canonicalAddress(host)
  if (address) return { condition: byAddress((value) => sql`${value} = ${address}`) }
  const name = host && canonicalName(host)
  if (name) return { condition: byName(name) }
  return {
    problem: msg('"{value}" is not a domain, IP address or URL', { value: excerpt(written) }),
  }
}

const inAnswers = (test: Test): RawBuilder<boolean> =>
  sql`len(list_filter(answers, lambda answer: ${test(sql`answer`)})) > 0`

const reaches = (test: Test): RawBuilder<boolean> =>
  sql`(${test(sql`destination`)} or ${test(sql`destination_address`)} or ${inAnswers(test)})`

const isAnswered = (name: string): RawBuilder<boolean> =>
  inAnswers((value) => sql`(${value} = ${name} or ends_with(${value}, ${`.${name}`}))`)

/** A name with its subdomains, or an address or network with the names that were reached there. */
export function destinationTerm(text: string): Reading {
  return readHost(text, reaches, isUnderDomain)
}

/** Also the names whose CNAME leads there. That reads every event's answers, so it is a term apart. */
export function adversaryTerm(text: string): Reading {
  return readHost(text, reaches, (name) => sql`(${isUnderDomain(name)} or ${isAnswered(name)})`)
}

/** A stored destination is taken as it is written, since it need not be a valid name. */
export function exactDestinationTerm(text: string): Reading {
  return { condition: sql`destination in (${text}, ${refang(text).toLowerCase()})` }
}

export function answerTerm(text: string): Reading {
  return readHost(text, inAnswers, isAnswered)
}

/** A URL may hold what looks like a defanged dot, so the text is also looked for as written. */
export function urlTerm(text: string): Reading {
  const contains = (part: string): RawBuilder<boolean> => sql`contains(lower(url), lower(${part}))`
  return { condition: sql`(${contains(text)} or ${contains(refang(text))})` }
}
