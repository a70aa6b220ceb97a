import type { Readable } from 'node:stream'
import type { FastifyReply, FastifyRequest } from 'fastify'
import type { CompanyParameter, PathParameter } from '../../../../src/contract/api/endpoint.ts'
import type { Message } from '../../../../src/contract/i18n/message.ts'
import type { Services } from '../services/services.ts'

export const FORM_TYPE = 'application/x-www-form-urlencoded'

/** `:id` and `:somethingId` are positive integers; other parameters are text. */
export type Params<Path extends string> = {
  [Name in Exclude<PathParameter<Path>, CompanyParameter>]: Name extends 'id' | `${string}Id`
    ? number
    : string
}

export interface Call<Path extends string = string, Query = unknown, Body = unknown> {
  services: Services
  params: Params<Path>
  query: Query
  body: Body
  /** The bytes sent to a `file` endpoint. The handler limits their size. */
  file: Readable
  /** Counts bytes of the file that are in memory against a company's share, until the call ends. */
  holdFile(companyId: number, bytes: number): void
  /** Aborted when the caller goes away before the reply. */
  signal: AbortSignal
  /** The caller's address, as trusted proxies report it. */
  ip: string
  /** What the Authorization header carries. */
  bearer: string | undefined
  /** The best that we have for the request's Accept-Language. */
  language: string
  translate(message: Message): string
  request: FastifyRequest
  reply: FastifyReply
}
