import { Readable } from 'node:stream'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { gunzip, isGzip } from '../../parsing/files/gzip.ts'
import type { Call } from '../../platform/http/call.ts'
import { measureJson } from '../../platform/http/json-size.ts'
import { readWhole, type Allowance } from '../../platform/http/read-whole.ts'
import { Refusal } from '../../platform/http/refusal.ts'

const MEGABYTE = 1024 * 1024
const MAX_VALUES = 2_000_000
/** About what a value takes in memory once it is parsed. */
const VALUE_BYTES = 32

const CUT_SHORT = new Refusal(400, 'bad_request', msg('The connection ended before the batch did'))
const DAMAGED = new Refusal(
  400,
  'bad_request',
  msg('The batch is gzip that is damaged or cut short'),
)

/** By limit. Making an error for each batch would cost as much as reading a small one. */
const refusals = new Map<number, Refusal>()

function tooLarge(maxBytes: number): Refusal {
  const max = maxBytes / MEGABYTE
  const reason = msg('A batch can be at most {max} MB, both as sent and unpacked', { max })
  const refusal = refusals.get(maxBytes) ?? new Refusal(413, 'too_large', reason)
  refusals.set(maxBytes, refusal)
  return refusal
}

async function unpack(bytes: Buffer, allowance: Allowance): Promise<Buffer> {
  if (!isGzip(bytes)) return bytes
  const unpacked = Readable.from(gunzip([bytes]))
  try {
    return await readWhole(unpacked, allowance)
  } catch (error) {
    throw error instanceof Refusal ? error : DAMAGED
  } finally {
    unpacked.destroy()
  }
}

/** A company's body of JSON, in gzip or not, that is no larger than `maxBytes` either way. */
export async function readJson(
  { file, holdFile }: Pick<Call, 'file' | 'holdFile'>,
  companyId: number,
  maxBytes: number,
): Promise<unknown> {
  const hold = (size: number): void => holdFile(companyId, size)
  const allowance = { maxBytes, tooLarge: tooLarge(maxBytes), hold }
  const sent = await readWhole(file, allowance).catch((error: unknown) => {
    throw error instanceof Refusal ? error : CUT_SHORT
  })
  const bytes = await unpack(sent, allowance)
  hold(measureJson(bytes, MAX_VALUES) * VALUE_BYTES)
  try {
    // The decoder drops the byte order mark that PowerShell writes.
    return JSON.parse(new TextDecoder().decode(bytes))
  } catch {
    throw new Refusal(400, 'bad_request', msg('The batch is not JSON in UTF-8'))
  }
}

export function checkItems(items: unknown, max: number): unknown[] {
  if (!Array.isArray(items)) {
    throw new Refusal(400, 'bad_request', msg('The records must be a JSON array'))
  }
  if (items.length > max) {
    throw new Refusal(413, 'too_large', msg('A batch can have at most {max} records', { max }))
  }
  return items
}
