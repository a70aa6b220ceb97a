import type { CompanyParameter, Endpoint, PathParameter } from '../../../contract/api/endpoint.ts'

type OwnParameter<Path extends string> = Exclude<PathParameter<Path>, CompanyParameter>

type ParamsInput<Path extends string> = [OwnParameter<Path>] extends [never]
  ? { params?: Partial<Record<CompanyParameter, string | number>> }
  : {
      params: Record<OwnParameter<Path>, string | number> &
        Partial<Record<CompanyParameter, string | number>>
    }

type QueryInput<Query> = [Query] extends [undefined]
  ? { query?: undefined }
  : object extends Query
    ? { query?: Query }
    : { query: Query }

/** An endpoint with no body shape takes a file's bytes, if anything. */
type BodyInput<Body> = [Body] extends [undefined] ? { body?: Blob } : { body: Body }

interface CallOptions {
  signal?: AbortSignal
  headers?: Record<string, string>
  /** Sent in place of the session's token, and never refreshed. `null` sends none. */
  token?: string | null
  /** Sees each reply as it came, whatever its status. */
  onResponse?(response: { status: number; headers: Headers; body: unknown }): void
}

export type CallInput<Path extends string, Query, Body> = CallOptions &
  ParamsInput<Path> &
  QueryInput<Query> &
  BodyInput<Body>

/** Resolves with the checked reply, or rejects with an `ApiError`. */
export type Call = <Path extends string, Query, Body, Reply>(
  endpoint: Endpoint<Path, Query, Body, Reply>,
  ...input: object extends CallInput<Path, Query, Body>
    ? [input?: NoInfer<CallInput<Path, Query, Body>>]
    : [input: NoInfer<CallInput<Path, Query, Body>>]
) => Promise<Reply>

/** An endpoint and its input as the client's inner layers see them, whatever their shapes. */
export interface AnyEndpoint extends Pick<Endpoint, 'method' | 'path' | 'file' | 'csv'> {
  reply?: unknown
}

export interface AnyInput extends CallOptions {
  params?: Record<string, string | number | undefined>
  query?: object
  body?: object
}
