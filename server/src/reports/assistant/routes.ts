import { Readable } from 'node:stream'
import { askAssistant, type AnswerEvent } from '../../../../src/contract/api/assistant.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { readerOf } from '../../incidents/read/reader.ts'
import type { Call } from '../../platform/http/call.ts'
import { checkFields } from '../../platform/http/refusal.ts'
import { translate } from '../../platform/http/translation.ts'
import { limit } from '../../platform/rate-limits/limit.ts'
import { route, type Route } from '../../tenancy/access/route.ts'
import { withCaveats } from './caveats.ts'
import { readFacts } from './facts.ts'
import { askModel, ModelFailure } from './model.ts'
import { composePrompt, type ChatMessage } from './prompt.ts'
import { assistantSettings } from './settings.ts'
import { answerByRule } from './summary.ts'

/** An MSP's technicians ask for many companies from one address. */
const COMPANIES_PER_ADDRESS = 10

async function* answerByModel(
  { services, signal, language }: Pick<Call, 'services' | 'signal' | 'language'>,
  messages: ChatMessage[],
): AsyncGenerator<AnswerEvent> {
  yield { source: 'model' }
  try {
    const settings = services.settings.read(assistantSettings)
    for await (const text of askModel(settings, messages, signal)) yield { text }
    yield { end: 'complete' }
  } catch (error) {
    if (!(error instanceof ModelFailure)) throw error
    if (!signal.aborted) services.log.warn(`Assistant: ${translate('en', error.reason)}`)
    yield { end: 'cut', error: translate(language, error.reason) }
  }
}

async function* encode(events: AsyncIterable<AnswerEvent> | AnswerEvent[]): AsyncGenerator<string> {
  for await (const event of events) yield `data: ${JSON.stringify(event)}\n\n`
}

const ask = route(askAssistant, { access: 'user', reads: true, status: 200 }, async (call) => {
  const { services, company, body, language } = call
  const { url, questionsPerHour } = services.settings.read(assistantSettings)
  checkFields({ question: body.question.trim() ? null : msg('Write a question') })
  const rule = {
    name: 'assistant',
    minutes: 60,
    perAccount: questionsPerHour,
    perAddress: questionsPerHour * COMPANIES_PER_ADDRESS,
  }
  await limit(call, rule, company.id)

  const reader = await readerOf(call)
  const facts = await withCaveats(reader, await readFacts(reader, body))
  const locale = { translate: reader.translate, language, timeZone: company.time_zone }
  const events: Parameters<typeof encode>[0] = url
    ? answerByModel(call, composePrompt(facts, body, locale))
    : [{ source: 'rules' }, { text: answerByRule(facts, body, locale) }, { end: 'complete' }]
  void call.reply
    .type('text/event-stream; charset=utf-8')
    // nginx would otherwise hold the answer back until it is whole.
    .header('x-accel-buffering', 'no')
    .send(Readable.from(encode(events)))
})

export const assistantRoutes: Route[] = [ask]
