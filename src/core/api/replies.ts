import { is, type Struct } from 'superstruct'
import type { Endpoint } from '../../contract/api/endpoint.ts'
import { msg } from '../../contract/i18n/message.ts'
import { readEventStream } from '../../contract/rules/event-stream.ts'
import { abortedError, ApiError } from '../runtime/client/error.ts'

export type Described = Endpoint<string, unknown, unknown, unknown>

/** How a reply that is neither JSON nor events is handed over. Every GET has a body. */
export function downloadOf(endpoint: Described): 'string' | 'Blob' | undefined {
  const { method, reply, events, csv, media } = endpoint
  if (media) return media.startsWith('text/') ? 'string' : 'Blob'
  return csv || (method === 'GET' && !reply && !events) ? 'string' : undefined
}

/** The transport has read the body as text or as bytes, by its media type. */
export async function readDownload(
  endpoint: Described,
  body: unknown,
  headers: Headers,
): Promise<string | Blob> {
  const file =
    body instanceof Blob
      ? body
      : new Blob([String(body ?? '')], { type: headers.get('content-type') ?? '' })
  return downloadOf(endpoint) === 'string' ? file.text() : file
}

/** Leaving the loop closes the stream. */
export async function* readEvents(
  endpoint: Described,
  body: unknown,
  signal: AbortSignal | undefined,
): AsyncGenerator<unknown> {
  const badReply = new ApiError('bad_reply', msg('The reply from the server was not understood'))
  if (!(body instanceof ReadableStream)) throw badReply
  try {
    for await (const data of readEventStream(body, signal)) {
      const event: unknown = JSON.parse(data)
      if (!is(event, endpoint.events as Struct)) throw badReply
      yield event
    }
  } catch (error) {
    if (error === badReply || error instanceof SyntaxError) throw badReply
    throw new ApiError('network', msg('The server cannot be reached. Please check your connection'))
  }
  if (signal?.aborted) throw abortedError()
}
