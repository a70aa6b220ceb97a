import { msg } from '../../../src/core/i18n/message.ts'
import { MAX_JSON_BYTES } from '../intel/lists/json/read-json.ts'
import { isFields, textOf, type Fields } from '../intel/lists/json/values.ts'
import { OutboundFailure } from '../outbound/failure.ts'
import {
  guardedFetch,
  type OutboundReply,
  type OutboundRequest,
} from '../outbound/guarded-fetch.ts'
import type { Services } from '../services.ts'
import { authorization, type Access } from './access.ts'
import type { FeedRow } from './tables.ts'

export interface Download {
  chunks: Buffer[]
  etag?: string
  lastModified?: string
}

const MAX_BYTES = 128 * 2 ** 20
const MAX_PAGES = 2000
const TIMEOUT_MS = 120_000

async function get(
  services: Services,
  access: Access,
  request: OutboundRequest,
): Promise<OutboundReply> {
  const reply = await guardedFetch(services, access.url, {
    ...request,
    headers: { ...request.headers, ...authorization(access) },
    timeoutMs: TIMEOUT_MS,
    trusted: access.trusted,
  })
  const { status } = reply
  if (status === 200 || status === 304) return reply
  throw new OutboundFailure(
    status === 401 || status === 403
      ? msg('The feed refused the key or credentials (HTTP {status}).', { status })
      : msg('The feed answered with HTTP {status}.', { status }),
  )
}

function envelopeOf(body: Buffer): Fields {
  try {
    const envelope: unknown = JSON.parse(body.toString())
    if (isFields(envelope) && Array.isArray(envelope.objects ?? []) && !envelope.title)
      return envelope
  } catch {
    // Refused below, like any other reply that is no envelope.
  }
  throw new OutboundFailure(msg('The reply is not from a TAXII 2.1 collection. Check the URL.'))
}

/** The whole collection, an envelope a line, so that what was withdrawn goes too. */
async function downloadCollection(
  services: Services,
  access: Access,
  signal: AbortSignal,
): Promise<Download> {
  const url = new URL(access.url)
  url.pathname = url.pathname.replace(/(?:\/objects)?\/?$/, '/objects/')
  const headers = { accept: 'application/taxii+json;version=2.1' }
  const asked = new Set<string>()
  const chunks: Buffer[] = []
  let maxBytes = MAX_JSON_BYTES
  while (!asked.has(url.href) && asked.size < MAX_PAGES) {
    asked.add(url.href)
    const reply = await get(services, { ...access, url: url.href }, { headers, signal, maxBytes })
    maxBytes = Math.max(1, maxBytes - reply.body.length)
    const { objects = [], more, next } = envelopeOf(reply.body)
    chunks.push(Buffer.from(`${JSON.stringify({ objects })}\n`))
    if (more !== true) return { chunks }
    const lastAdded = textOf(reply.headers['x-taxii-date-added-last'])
    if (textOf(next)) url.searchParams.set('next', textOf(next))
    else if (lastAdded) url.searchParams.set('added_after', lastAdded)
  }
  throw new OutboundFailure(msg('The collection’s pages do not come to an end.'))
}

/** Undefined if the stored copy is still current. */
export async function download(
  services: Services,
  feed: FeedRow,
  access: Access,
  signal: AbortSignal,
): Promise<Download | undefined> {
  if (feed.protocol === 'taxii') return downloadCollection(services, access, signal)
  const conditions = {
    ...(feed.etag && { 'if-none-match': feed.etag }),
    ...(feed.last_modified && { 'if-modified-since': feed.last_modified }),
  }
  const { status, headers, body } = await get(services, access, {
    headers: conditions,
    signal,
    maxBytes: MAX_BYTES,
  })
  if (status === 304 && Object.keys(conditions).length > 0) return undefined
  return { chunks: [body], etag: headers.etag, lastModified: headers['last-modified'] }
}
