import type { Struct } from 'superstruct'

export const API_PREFIX = '/api/v1'

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'

/** A struct of `Value`, whatever its inner schema. Struct is invariant in that parameter. */
export type Shape<Value> = Omit<Struct<Value, unknown>, 'schema'> & { schema: unknown }

/** One API call, described once for the client, the server and the API document. */
export interface Endpoint<
  Path extends string = string,
  Query = undefined,
  Body = undefined,
  Reply = undefined,
> {
  method: Method
  /** Below `API_PREFIX`, with `:name` for each parameter. */
  path: Path
  query?: Shape<Query>
  body?: Shape<Body>
  /** The body is a file's bytes, not JSON. */
  file?: true
  /** With `file`: it is a JSON array of these, which the route checks one by one. */
  records?: Pick<Shape<unknown>, 'type' | 'schema'>
  /** Left out where the reply has no body. */
  reply?: Shape<Reply>
  /** In place of `reply`: the body is server-sent events, each the JSON of this shape. */
  events?: Pick<Shape<unknown>, 'type' | 'schema'>
  /** In place of `reply`: the body is a CSV file, sent as it is written. */
  csv?: true
  /** In place of `reply`: the body is a file of this media type. */
  media?: string
}

export type PathParameter<Path extends string> = Path extends `${string}:${infer Rest}`
  ? Rest extends `${infer Name}/${infer Tail}`
    ? Name | PathParameter<Tail>
    : Rest
  : never

/**
 * Parameters that name the company a call acts on. The client fills them in from the session and
 * the server checks them against the caller, each in one place. Either takes an id or a uuid.
 */
export type CompanyParameter = 'companyId' | 'companyUuid'

/* @__NO_SIDE_EFFECTS__ */
export function endpoint<
  const Path extends string,
  Query = undefined,
  Body = undefined,
  Reply = undefined,
>(description: Endpoint<Path, Query, Body, Reply>): Endpoint<Path, Query, Body, Reply> {
  return description
}
