import { msg } from '../../../../src/contract/i18n/message.ts'
import { isObject } from '../../parsing/files/is-object.ts'
import { UnreadableFile } from '../../parsing/files/unreadable-file.ts'
import { parseJson } from '../../parsing/lists/formats/json/parse-json.ts'
import { MAX_JSON_BYTES } from '../../parsing/lists/formats/json/read-json.ts'
import { textOf, type Fields } from '../../parsing/lists/formats/json/values.ts'
import { OutboundFailure } from '../../platform/outbound/failure.ts'
import type { Services } from '../../platform/services/services.ts'
import type { Access } from './access.ts'
import {
  downloadEvents,
  eventsOfManifest,
  manifestUrl,
  MISP_API,
  mispHeaders,
  searchMisp,
} from './misp.ts'
import { ask, MAX_BYTES, MAX_PAGES, type Download } from './request.ts'
import type { FeedRow } from './tables.ts'

/** An empty collection's is `{}`. With other fields and no objects, it is some error's. */
function isEnvelope(reply: unknown): reply is Fields {
  if (!isObject(reply) || reply.title) return false
  if (reply.objects !== undefined) return Array.isArray(reply.objects)
  return Object.keys(reply).every((field) => /^(?:more$|next$|x_)/.test(field))
}

async function envelopeOf(body: Buffer): Promise<Fields> {
  const isJson = /^\s*\{/.test(body.toString('utf8', 0, 256))
  const [envelope, ...more] = isJson ? await parseJson(body) : []
  if (more.length === 0 && isEnvelope(envelope)) return envelope
  throw new UnreadableFile(msg('The reply is not from a TAXII 2.1 collection. Check the URL.'))
}

/** The whole collection, its envelopes in a row, so that what was withdrawn goes too. */
async function downloadCollection(
  services: Services,
  access: Access,
  signal: AbortSignal,
): Promise<Download> {
  const url = new URL(access.url)
  url.pathname = url.pathname.replace(/(?:\/objects)?\/?$/, '/objects/')
  const headers = { accept: 'application/taxii+json;version=2.1' }
  const asked = new Set<string>()
  const pages: Buffer[] = [Buffer.from('{"objects":[]}')]
  let maxBytes = MAX_JSON_BYTES
  while (!asked.has(url.href) && asked.size < MAX_PAGES) {
    asked.add(url.href)
    const reply = await ask(services, { ...access, url: url.href }, { headers, signal, maxBytes })
    maxBytes = Math.max(1, maxBytes - reply.body.length)
    const { objects, more, next } = await envelopeOf(reply.body)
    // From the brace, as a byte-order mark may come first.
    if (objects) pages.push(reply.body.subarray(reply.body.indexOf('{')))
    if (more !== true) return { body: Buffer.concat(pages), isWhole: true }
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
  const isMisp = feed.protocol === 'misp'
  const isServer = isMisp && access.credentials?.token && !access.url.includes('/manifest.json')
  if (isServer) return searchMisp(services, access, signal)
  const url = isMisp ? manifestUrl(access.url) : access.url
  const conditions = {
    ...(feed.etag && { 'if-none-match': feed.etag }),
    ...(feed.last_modified && { 'if-modified-since': feed.last_modified }),
  }
  const { status, headers, body } = await ask(
    services,
    { ...access, url },
    {
      headers: { ...conditions, ...(MISP_API.test(url) && mispHeaders(access)) },
      signal,
      maxBytes: MAX_BYTES,
    },
  )
  if (status === 304) {
    if (Object.keys(conditions).length > 0) return undefined
    throw new OutboundFailure(msg('The feed answered with HTTP {status}.', { status }))
  }
  const events = await eventsOfManifest(body)
  if (events) {
    const download = await downloadEvents(services, { ...access, url }, events, signal)
    return { ...download, etag: headers.etag, lastModified: headers['last-modified'] }
  }
  return {
    body,
    isWhole: status === 204 || 'content-length' in headers || 'transfer-encoding' in headers,
    isWebPage: /html/i.test(headers['content-type'] ?? ''),
    etag: headers.etag,
    lastModified: headers['last-modified'],
  }
}
