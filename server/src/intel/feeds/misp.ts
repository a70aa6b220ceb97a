import { msg } from '../../../../src/contract/i18n/message.ts'
import { isObject } from '../../parsing/files/is-object.ts'
import { UnreadableFile } from '../../parsing/files/unreadable-file.ts'
import { NETWORK_TYPES } from '../../parsing/lists/formats/json/misp.ts'
import { parseJson } from '../../parsing/lists/formats/json/parse-json.ts'
import { MAX_JSON_BYTES } from '../../parsing/lists/formats/json/read-json.ts'
import { objectsIn, textOf, wordsIn, type Fields } from '../../parsing/lists/formats/json/values.ts'
import { OutboundFailure } from '../../platform/outbound/failure.ts'
import type { Services } from '../../platform/services/services.ts'
import type { Access } from './access.ts'
import { ask, MAX_PAGES, type Download } from './request.ts'

export const MISP_API = /\/(?:attributes|events)\/restSearch\b/i
const UUID = '[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12}'
const MANIFEST_START = new RegExp(`^\\s*\\{\\s*"${UUID}"\\s*:\\s*\\{`, 'i')
const EVENT_ID = new RegExp(`^${UUID}$`, 'i')
const PAGE_SIZE = 5000
const MAX_EVENTS = 20_000
const EVENTS_AT_ONCE = 4
const KEPT_FIELDS = [
  'type',
  'value',
  'category',
  'comment',
  'to_ids',
  'deleted',
  'first_seen',
  'last_seen',
]
const NOT_MISP = msg('The reply is not from a MISP server or feed. Check the URL.')

/** MISP takes its key with no scheme before it, and answers in HTML unless asked for JSON. */
export function mispHeaders({ credentials }: Access): Record<string, string> {
  return {
    accept: 'application/json',
    ...(credentials?.token && { authorization: credentials.token }),
  }
}

export function manifestUrl(folder: string): string {
  const url = new URL(folder)
  url.pathname = url.pathname.replace(/(?:\/manifest\.json|\/)?$/, '/manifest.json')
  return url.href
}

async function objectOf(body: Buffer): Promise<Fields> {
  const [value] = /^\s*\{/.test(body.toString('utf8', 0, 256)) ? await parseJson(body) : []
  if (isObject(value)) return value
  throw new UnreadableFile(NOT_MISP)
}

function tagsOf({ Tag }: Fields): Fields[] | undefined {
  return Tag ? wordsIn(Tag, 'name').map((name) => ({ name })) : undefined
}

/** Gathers events as one MISP list, less their hashes, samples and reports, which are most of them. */
function createEventList(): { add(event: Fields): void; finish(): Download } {
  const parts = [Buffer.from('{"Attribute":[]}')]
  let size = 0
  return {
    add(event) {
      const attributes = [event, ...objectsIn(event.Object)]
        .filter(({ deleted }) => !deleted || deleted === '0')
        .flatMap((holder) => objectsIn(holder.Attribute))
        .filter(({ type }) => NETWORK_TYPES.includes(textOf(type)))
        .map((attribute) => ({
          ...Object.fromEntries(KEPT_FIELDS.map((field) => [field, attribute[field] || undefined])),
          Tag: tagsOf(attribute),
        }))
      const part = Buffer.from(JSON.stringify({ Tag: tagsOf(event), Attribute: attributes }))
      size += part.length
      if (size > MAX_JSON_BYTES) throw new UnreadableFile(msg('A JSON list can be at most 64 MiB.'))
      parts.push(part)
    },
    finish: () => ({ body: Buffer.concat(parts), isWhole: true }),
  }
}

/** A server's attributes that are marked for detection. The URL's query adds filters, such as tags. */
export async function searchMisp(
  services: Services,
  access: Access,
  signal: AbortSignal,
): Promise<Download> {
  const url = new URL(access.url)
  const filters = Object.fromEntries(
    [...url.searchParams.keys()].map((name) => {
      const values = url.searchParams.getAll(name)
      return [name, values.length > 1 ? values : values[0]]
    }),
  )
  url.search = ''
  // Filters may also follow restSearch in the path.
  url.pathname = MISP_API.test(url.pathname)
    ? url.pathname.replace(MISP_API, '/attributes/restSearch')
    : url.pathname.replace(/\/?$/, '/attributes/restSearch')
  const headers = { ...mispHeaders(access), 'content-type': 'application/json' }
  const search = {
    type: NETWORK_TYPES,
    to_ids: true,
    ...filters,
    returnFormat: 'json',
    includeEventTags: true,
  }
  const list = createEventList()
  let previous: Buffer | undefined
  for (let page = 1; page <= MAX_PAGES; page++) {
    const body = JSON.stringify({ ...search, limit: PAGE_SIZE, page })
    const request = { method: 'POST', headers, body, signal, maxBytes: MAX_JSON_BYTES } as const
    const reply = await ask(services, { ...access, url: url.href }, request)
    const { response } = await objectOf(reply.body)
    if (Array.isArray(response) && response.length === 0) return list.finish()
    if (!isObject(response) || !Array.isArray(response.Attribute))
      throw new UnreadableFile(NOT_MISP)
    // A short page is not the last: the key's role may have a lower limit.
    if (response.Attribute.length === 0 || previous?.equals(reply.body)) return list.finish()
    list.add(response)
    previous = reply.body
  }
  throw new OutboundFailure(msg('The collection’s pages do not come to an end.'))
}

/** The ids of a feed's events, if the body is its manifest. */
export async function eventsOfManifest(body: Buffer): Promise<string[] | undefined> {
  if (!MANIFEST_START.test(body.toString('utf8', 0, 256))) return undefined
  const ids = Object.keys(await objectOf(body))
  if (!ids.every((id) => EVENT_ID.test(id))) throw new UnreadableFile(NOT_MISP)
  if (ids.length <= MAX_EVENTS) return ids
  throw new UnreadableFile(
    msg('A MISP feed can have at most {limit} events.', { limit: MAX_EVENTS }),
  )
}

/** Each event is a file beside the manifest. One that fails keeps the feed's last good copy. */
export async function downloadEvents(
  services: Services,
  manifest: Access,
  ids: string[],
  signal: AbortSignal,
): Promise<Download> {
  const list = createEventList()
  async function fetchEvent(id: string): Promise<Fields> {
    const url = new URL(manifest.url)
    url.pathname = url.pathname.replace(/[^/]*$/, `${id}.json`)
    const reply = await ask(
      services,
      { ...manifest, url: url.href },
      { signal, maxBytes: MAX_JSON_BYTES },
    )
    const { Event } = await objectOf(reply.body)
    if (isObject(Event)) return Event
    throw new UnreadableFile(NOT_MISP)
  }
  for (let start = 0; start < ids.length; start += EVENTS_AT_ONCE) {
    const events = await Promise.all(ids.slice(start, start + EVENTS_AT_ONCE).map(fetchEvent))
    for (const event of events) list.add(event)
  }
  return list.finish()
}
