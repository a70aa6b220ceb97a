import { msg } from '../../../../../src/core/i18n/message.ts'
import type { ContactType } from '../../../../../src/core/rules/threats.ts'
import { peek, type Bytes } from '../../../formats/unpack.ts'
import { UnreadableFile } from '../../../formats/unreadable-file.ts'
import type { Entries } from '../../list-format.ts'
import { misp } from './misp.ts'
import { stix } from './stix.ts'
import { trackers } from './trackers.ts'
import { objectsIn } from './values.ts'

export const MAX_JSON_BYTES = 64 * 2 ** 20
const SNIFFED_BYTES = 256
// Not "[Adblock Plus]", nor an IPv6 address in brackets.
const JSON_START = /^\s*(?:\{|\[\s*[{\]])/

/** Whether unpacked content is JSON, and the whole content again. */
export async function sniffJson(content: Bytes): Promise<{ isJson: boolean; whole: Bytes }> {
  const { head, whole } = await peek(content, SNIFFED_BYTES)
  return { isJson: JSON_START.test(Buffer.from(head, 'hex').toString()), whole }
}

/** One document, or one a line. */
function parseValues(text: string): unknown[] {
  try {
    return [JSON.parse(text)]
  } catch {
    try {
      return text
        .split('\n')
        .filter((line) => line.trim())
        .map((line): unknown => JSON.parse(line))
    } catch {
      throw new UnreadableFile(msg('The file is not valid JSON. It may have been cut short.'))
    }
  }
}

export async function readJson(
  content: Bytes,
  defaultThreat: ContactType,
): Promise<{ id: string; records: Entries[] }> {
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of content) {
    size += chunk.length
    if (size > MAX_JSON_BYTES) throw new UnreadableFile(msg('A JSON list can be at most 64 MiB.'))
    chunks.push(chunk)
  }
  const values = parseValues(Buffer.concat(chunks).toString().trim()).flatMap(objectsIn)
  if (values.length === 0) throw new UnreadableFile(msg('The file holds no indicators.'))
  for (const format of [stix, misp, trackers]) {
    const reading = format.read(values, defaultThreat)
    if (reading) return reading
  }
  throw new UnreadableFile(
    msg('The JSON is not STIX, MISP, URLhaus, ThreatFox, Feodo Tracker or Spamhaus DROP.'),
  )
}
