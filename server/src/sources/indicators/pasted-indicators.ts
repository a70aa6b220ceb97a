import { Readable } from 'node:stream'
import { msg } from '../../../../src/contract/i18n/message.ts'
import type { ContactType } from '../../../../src/contract/rules/threats.ts'
import { IndicatorSet } from '../../parsing/indicators/indicator-set.ts'
import type { Indicator } from '../../parsing/indicators/indicator.ts'
import { readIndicators } from '../../parsing/lists/read-indicators.ts'
import { checkFields } from '../../platform/http/refusal.ts'
import {
  checkExpiry,
  MAX_INDICATORS,
  storeEntered,
  TOO_MANY,
  type AdminCall,
} from './entered-indicators.ts'
import { refusalOf } from './preview.ts'

async function entriesIn(text: string, defaultThreat: ContactType): Promise<Indicator[]> {
  const entries: Indicator[] = []
  try {
    const { batches } = readIndicators(Readable.from([Buffer.from(text)]), { defaultThreat })
    for await (const batch of batches) {
      entries.push(...batch)
      checkFields({ base: entries.length > MAX_INDICATORS * 10 ? TOO_MANY : null })
    }
  } catch (error) {
    throw refusalOf(error)
  }
  return entries
}

/** Entered indicators have no exceptions, so the text's would be matched after all. */
function coveredException(entries: Indicator[]): string | undefined {
  const threats = new IndicatorSet({ id: '', name: '' })
  for (const entry of entries) if (!entry.exception) threats.add(entry)
  return entries.find(({ exception, value }) => {
    const [destination = ''] = value.split('/')
    return exception === 'allowed' && threats.match({ destination, url: value })
  })?.value
}

/** The indicators that a text would enter, or a refusal. */
export async function readPasted(text: string, defaultThreat: ContactType): Promise<Indicator[]> {
  const entries = await entriesIn(text, defaultThreat)
  const threats = entries.filter(({ exception }) => !exception)
  const value = coveredException(entries)
  checkFields({
    text: value
      ? msg('The text makes an exception of {value}. Upload it as a list instead.', { value })
      : threats.length === 0
        ? msg('The text holds no indicators.')
        : null,
  })
  return threats
}

export async function enterPasted(
  call: AdminCall,
  pasted: { text: string; threat_type: ContactType; expires_at?: string | null },
): Promise<{ indicators: number; allowed?: number }> {
  const expiry = checkExpiry(call, pasted.expires_at)
  const entries = await readPasted(pasted.text, pasted.threat_type)
  const threats = entries.map((entry) => ({ ...entry, expires: entry.expires ?? expiry }))
  const stored = await storeEntered(call, threats)
  const allowed = stored.filter((one) => one.allowed).length
  return { indicators: stored.length, ...(allowed > 0 && { allowed }) }
}
