import { setImmediate } from 'node:timers/promises'
import { msg } from '../../../../../../src/contract/i18n/message.ts'
import type { ContactType } from '../../../../../../src/contract/rules/threats.ts'
import { isObject } from '../../../files/is-object.ts'
import { peek, type Bytes } from '../../../files/unpack.ts'
import { UnreadableFile } from '../../../files/unreadable-file.ts'
import { misp } from './misp.ts'
import { parseJson } from './parse-json.ts'
import { stix } from './stix.ts'
import { trackers } from './trackers.ts'
import type { Fields, Records } from './values.ts'

export const MAX_JSON_BYTES = 64 * 2 ** 20
const SNIFFED_BYTES = 256
// Not "[Adblock Plus]", nor an IPv6 address in brackets.
const JSON_START = /^\s*(?:\{|\[\s*[{\]])/

/** Whether unpacked content is JSON, and the whole content again. */
export async function sniffJson(content: Bytes): Promise<{ isJson: boolean; whole: Bytes }> {
  const { head, whole } = await peek(content, SNIFFED_BYTES)
  return { isJson: JSON_START.test(Buffer.from(head, 'hex').toString()), whole }
}

export async function readJson(
  content: Bytes,
  defaultThreat: ContactType,
): Promise<{ id: string; records: Records }> {
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of content) {
    size += chunk.length
    if (size > MAX_JSON_BYTES) throw new UnreadableFile(msg('A JSON list can be at most 64 MiB.'))
    chunks.push(chunk)
  }
  const documents = await parseJson(Buffer.concat(chunks))
  if (documents.every((document) => Array.isArray(document) && document.length === 0)) {
    return { id: 'json', records: [] }
  }
  const values: Fields[] = []
  for (const document of documents) {
    for (const value of Array.isArray(document) ? document : [document]) {
      if (isObject(value)) values.push(value)
    }
  }
  for (const format of values.length > 0 ? [stix, misp, trackers] : []) {
    await setImmediate()
    const reading = format.read(values, defaultThreat)
    if (reading) return reading
  }
  throw new UnreadableFile(
    msg('The JSON is not STIX, MISP, URLhaus, ThreatFox, Feodo Tracker or Spamhaus DROP.'),
  )
}
