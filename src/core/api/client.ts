import { is, string, type } from 'superstruct'
import { API_PREFIX } from '../../contract/api/endpoint.ts'
import { normaliseApiBase } from '../runtime/client/base.ts'
import type { AnyEndpoint, AnyInput } from '../runtime/client/call.ts'
import { ApiError } from '../runtime/client/error.ts'
import { send } from '../runtime/client/transport.ts'
import { systemClock } from '../runtime/environment/environment.ts'
import { downloadOf, readDownload, readEvents, type Described } from './replies.ts'
import type { ClientOptions, KeyOptions } from './types.ts'

type Send = (endpoint: AnyEndpoint, input: AnyInput) => Promise<unknown>
type Reply = Parameters<NonNullable<AnyInput['onResponse']>>[0]

/** The collector API's refusal. */
const namedFailure = type({ name: string(), detail: string() })

function sendWithKey({ apiBase, apiKey, company, language, ...options }: KeyOptions): Send {
  const base = normaliseApiBase(apiBase)
  if (!base) {
    const cure = 'Set apiBase to the address of the Sonde server, such as https://sonde.example'
    throw new ApiError(apiBase ? 'invalid_api_base' : 'unconfigured', cure)
  }
  const environment = { fetch: options.fetch ?? globalThis.fetch, clock: systemClock }

  return async (endpoint, input) => {
    const named = input.params?.companyId ?? input.params?.companyUuid ?? company
    if (!named && /:company(Id|Uuid)\b/.test(endpoint.path)) {
      throw new ApiError('no_company', 'Give createClient a company, or this call params.companyId')
    }
    const target = { apiUrl: base + API_PREFIX, signal: new AbortController().signal }
    return send(environment, target, endpoint, {
      ...input,
      token: input.token === undefined ? apiKey : input.token,
      params: { ...input.params, companyId: named, companyUuid: named },
      headers: { ...(language && { 'accept-language': language }), ...input.headers },
    })
  }
}

function checkParams({ path }: Described, { params }: AnyInput): void {
  for (const [, name = ''] of path.matchAll(/:(?!company(?:Id|Uuid)\b)(\w+)/g)) {
    if (/^\.{0,2}$/.test(String(params?.[name] ?? ''))) {
      throw new ApiError('unexpected', `params.${name} is missing or not valid`)
    }
  }
}

async function call(sendCall: Send, endpoint: Described, input: AnyInput = {}): Promise<unknown> {
  checkParams(endpoint, input)
  const isDownload = Boolean(downloadOf(endpoint))
  let last: Reply | undefined
  // The transport gives a CSV no time limit, which suits any download.
  const reply = await sendCall(isDownload ? { ...endpoint, csv: true } : endpoint, {
    ...input,
    onResponse(response) {
      last = response
      input.onResponse?.(response)
    },
  }).catch((error: unknown) => {
    const isUnread = error instanceof ApiError && error.code === 'http_error'
    if (!isUnread || !last || !is(last.body, namedFailure)) throw error
    throw new ApiError(last.body.name, last.body.detail, last.status)
  })
  if (endpoint.events) return readEvents(endpoint, last?.body, input.signal)
  return isDownload && last ? readDownload(endpoint, last.body, last.headers) : reply
}

/** A method for each endpoint. The build passes it all of them, and writes their types. */
export function bindEndpoints(
  endpoints: Record<string, Described>,
  options: ClientOptions,
): Record<string, (input?: AnyInput) => Promise<unknown>> {
  const sendCall = 'session' in options ? (options.session.call as Send) : sendWithKey(options)
  return Object.fromEntries(
    Object.entries(endpoints).map(([name, endpoint]) => [
      name,
      (input?: AnyInput) => call(sendCall, endpoint, input),
    ]),
  )
}
