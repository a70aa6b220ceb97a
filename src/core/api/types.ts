import type { Endpoint } from '../../contract/api/endpoint.ts'
import type { CallInput } from '../runtime/client/call.ts'
import type { Session } from '../runtime/session/types.ts'

/** For a program that holds a key. */
export interface KeyOptions {
  /** The server's address, such as `https://sonde.example`. */
  apiBase: string
  /** An API key, a partner key, a collector key or a session's token. Open routes need none. */
  apiKey?: string | undefined
  /** The id or uuid of the company that calls act on, unless their `params` name one. */
  company?: string | number | undefined
  /** The language of refusals. */
  language?: string | undefined
  fetch?: typeof globalThis.fetch | undefined
}

/** With a session, calls have its user, company and language, and its token is renewed. */
export type ClientOptions = KeyOptions | { session: Session }

type ValueOf<Shape> = Shape extends { TYPE: infer Value } ? Value : never

type Method<Input, Reply> = (
  ...input: object extends Input ? [input?: Input] : [input: Input]
) => Promise<Reply>

/**
 * One method of the client. `Extra` is what an endpoint's type does not say, and the build reads
 * from the endpoint itself: the shape of its `records` or `events`, or the type of its `download`.
 */
export type Operation<Described, Extra> =
  Described extends Endpoint<infer Path, infer Query, infer Body, infer Reply>
    ? Method<
        CallInput<
          Path,
          Query,
          Extra extends { records: infer Shape } ? readonly ValueOf<Shape>[] | Blob : Body
        >,
        Extra extends { events: infer Shape }
          ? AsyncIterable<ValueOf<Shape>>
          : Extra extends { download: infer File }
            ? File
            : Reply
      >
    : never
