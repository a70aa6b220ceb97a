import type { FastifyReply, FastifyRequest } from 'fastify'
import { msg, type Message } from '../../../src/core/i18n/message.ts'
import type { Failure } from '../../../src/core/wire/failure.ts'
import type { Log } from '../services.ts'
import { notFound, Refusal, TooManyAttempts } from './refusal.ts'
import { chooseLanguage, translate } from './translation.ts'

/** For Fastify's own errors, whose messages can quote the request. */
const REFUSALS: Record<number, Refusal> = {
  400: new Refusal(400, 'bad_request', msg('The request has a malformed address or JSON body')),
  404: notFound(),
  413: new Refusal(413, 'too_large', msg('The request is too large')),
  415: new Refusal(415, 'unsupported_type', msg('The request must be sent as application/json')),
}

const UNEXPECTED = new Refusal(
  500,
  'server_error',
  msg('Something went wrong! Please try again later'),
)

function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error
  const { statusCode = 500 } = (error ?? {}) as { statusCode?: number }
  return REFUSALS[statusCode] ?? (statusCode < 500 ? notFound() : UNEXPECTED)
}

export function sendFailure(
  log: Log,
  error: unknown,
  request: FastifyRequest,
  reply: FastifyReply,
): void {
  const refusal = asRefusal(error)
  if (refusal === UNEXPECTED)
    log.error(`${request.method} ${request.routeOptions.url} failed`, error)

  if (refusal instanceof TooManyAttempts) reply.header('retry-after', refusal.retryAfterSeconds)

  const language = chooseLanguage(request.headers['accept-language'])
  const say = (message: Message): string => translate(language, message)
  reply.status(refusal.status).header('content-language', language)
  if ((request.routeOptions.config as { compatible?: true } | undefined)?.compatible) {
    return void reply.send({ name: refusal.code, detail: say(refusal.reason) })
  }
  const fields = Object.entries(refusal.fields ?? { base: [refusal.reason] })
  const failure: Failure = {
    code: refusal.code,
    error: say(refusal.reason),
    errors: Object.fromEntries(fields.map(([field, messages]) => [field, messages.map(say)])),
  }
  void reply.send(failure)
}
