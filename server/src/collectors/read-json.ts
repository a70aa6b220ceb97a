import type { Readable } from 'node:stream'
import { promisify } from 'node:util'
import { gunzip } from 'node:zlib'
import { msg } from '../../../src/core/i18n/message.ts'
import { Refusal } from '../http/refusal.ts'
import { errorCode } from '../startup-error.ts'

const MEGABYTE = 1024 * 1024

function tooLarge(maxBytes: number): Refusal {
  const max = maxBytes / MEGABYTE
  const reason = msg('A batch can be at most {max} MB, both as sent and unpacked', { max })
  return new Refusal(413, 'too_large', reason)
}

async function readBytes(body: Readable, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = []
  let size = 0
  try {
    for await (const chunk of body.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      size += chunk.length
      if (size > maxBytes) break
      chunks.push(chunk)
    }
  } catch {
    throw new Refusal(400, 'bad_request', msg('The connection ended before the batch did'))
  }
  if (size <= maxBytes) return Buffer.concat(chunks)
  // A sender that cannot finish writing would never read the refusal.
  body.resume()
  throw tooLarge(maxBytes)
}

async function unpack(bytes: Buffer, maxBytes: number): Promise<Buffer> {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes
  try {
    return await promisify(gunzip)(bytes, { maxOutputLength: maxBytes })
  } catch (error) {
    if (errorCode(error) === 'ERR_BUFFER_TOO_LARGE') throw tooLarge(maxBytes)
    throw new Refusal(400, 'bad_request', msg('The batch is gzip that is damaged or cut short'))
  }
}

/** A body of JSON, in gzip or not, that is no larger than `maxBytes` either way. */
export async function readJson(body: Readable, maxBytes: number): Promise<unknown> {
  const bytes = await unpack(await readBytes(body, maxBytes), maxBytes)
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

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** An item as its sender wrote it, near enough. */
export function quoteItem(item: unknown): string {
  try {
    return JSON.stringify(item)
  } catch {
    // Nested more deeply than the stack allows.
    return '…'
  }
}
