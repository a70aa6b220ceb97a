import { once } from 'node:events'
import type { ServerResponse } from 'node:http'
import { afterAll, beforeEach, describe, expect, test } from 'vitest'
import { assistantSettings } from '../../../server/src/reports/assistant/settings.ts'
import { askAssistant, MAX_ANSWER_LENGTH } from '../../../src/contract/api/assistant.ts'
import { listIncidents } from '../../../src/contract/api/incidents.ts'
import {
  INCIDENT_QUESTIONS,
  PERIOD_QUESTIONS,
} from '../../../src/contract/rules/assistant-questions.ts'
import { readEventStream } from '../../../src/contract/rules/event-stream.ts'
import { signOut } from '../../../src/core/index.ts'
import { createAssistant } from '../../../src/core/threats/assistant/assistant.ts'
import { createFilter } from '../../../src/core/threats/dashboard/filter.ts'
import { chunk, FINISH, startModel, streaming } from '../../support/model.ts'
import { sessionBench } from '../../support/sessions.ts'
import { createOffice, query, YEAR_2025 } from '../../support/traffic.ts'

const KEY = 'dummy-model-key'
const PER_HOUR = 25
const model = await startModel()
const answerWell = model.respond
const bench = sessionBench({
  SONDE_ASSISTANT_URL: model.url,
  SONDE_ASSISTANT_MODEL: 'test-model',
  SONDE_ASSISTANT_KEY: KEY,
  SONDE_ASSISTANT_QUESTIONS_PER_HOUR: String(PER_HOUR),
})
beforeEach(() => void (model.respond = answerWell))
afterAll(() => model.stop())

async function infectedOffice(name = 'malware.sonde.test', client = '10.0.0.1') {
  const office = await createOffice(bench.server)
  await office.send([query(name, undefined, { client })])
  const [, [incident]] = await office.call(listIncidents, { body: {} })
  return { ...office, incident_id: incident.id }
}

async function ask(account, subject: object = YEAR_2025, headers = {}) {
  const body = { question: 'What happened?', ...subject }
  const response = await account.request(askAssistant, { body, headers })
  const answer = { status: response.status, text: '' }
  if (!response.ok) return answer
  for await (const data of readEventStream(response.body)) {
    const event = JSON.parse(data)
    Object.assign(answer, event, { text: answer.text + (event.text ?? '') })
  }
  return answer
}

const lastPrompt = () => JSON.stringify(model.requests.at(-1).body.messages)

describe('what the model is told', () => {
  test('is the asker’s own data, with the key and no tools', async () => {
    const other = await infectedOffice('phishing.sonde.test', '10.9.9.9')
    const office = await infectedOffice()
    for (const subject of [YEAR_2025, { incident_id: office.incident_id }]) {
      expect(await ask(office, subject)).toEqual({
        status: 200,
        source: 'model',
        text: 'Fine.',
        end: 'complete',
      })
      expect(lastPrompt()).toMatch(/malware\[\.\]sonde.*10\.0\.0\.1.*What happened/)
      expect(lastPrompt()).not.toMatch(/phishing\[|10\.9\.9\.9/)
    }
    const { path, headers, body } = model.requests.at(-1)
    expect([path, headers.authorization]).toEqual(['/v1/chat/completions', `Bearer ${KEY}`])
    expect(body).toEqual({ model: 'test-model', stream: true, messages: expect.any(Array) })

    const sent = model.requests.length
    expect((await ask(office, { incident_id: other.incident_id })).status).toBe(404)
    expect((await ask(office, {})).status).toBe(422)
    expect((await ask(office, { ...YEAR_2025, question: ' ' })).status).toBe(422)
    expect(model.requests).toHaveLength(sent)

    await ask(office, { from: '2025-06-01T00:00:00Z', to: YEAR_2025.to })
    expect(lastPrompt()).not.toContain('malware[')
  })

  test('names no endpoint on the Free tier', async () => {
    const office = await infectedOffice()
    const { db } = bench.server.services
    await db
      .updateTable('companies')
      .set({ billing_tier: 0 })
      .where('id', '=', office.companyId)
      .execute()
    for (const subject of [YEAR_2025, { incident_id: office.incident_id }]) {
      await ask(office, subject)
      expect(lastPrompt()).toContain('malware[.]sonde')
      expect(lastPrompt()).not.toContain('10.0.0.1')
    }
  })
})

test('a model’s failure cuts the answer, names its cause and keeps what had come', async () => {
  const account = await bench.server.signUp()
  const after = (rest: string) => (response) => streaming(response).end(chunk('Half') + rest)
  const status = (code: number) => (response) =>
    response.writeHead(code, { location: model.url }).end(KEY)
  const failures: [(response: ServerResponse) => unknown, string, string][] = [
    [status(401), '', 'refused this server’s key'],
    [status(429), '', 'busy'],
    [status(500), '', 'HTTP status 500'],
    [status(307), '', 'HTTP status 307'],
    [status(200), '', 'not understood'],
    [(response) => response.destroy(), '', 'cannot be reached'],
    [(response) => streaming(response).end(FINISH), '', 'no answer'],
    [after(''), 'Half', 'stopped before the end'],
    [after('data: {"choi'), 'Half', 'stopped before the end'],
    [after(`data: {"error":{"message":"${KEY}"}}\n\n${FINISH}`), 'Half', 'stopped before the end'],
    [after('data: <html>\n\n'), 'Half', 'not understood'],
    [after(chunk(null, 'length')), 'Half', 'length limit'],
    [after(chunk(null, 'content_filter')), 'Half', 'content filter'],
    [after(chunk(null, 'tool_calls')), 'Half', 'stopped before the end'],
    [after(chunk('x'.repeat(9000))), 'Half'.padEnd(MAX_ANSWER_LENGTH, 'x'), 'length limit'],
  ]
  for (const [respond, text, cause] of failures) {
    model.respond = respond
    expect(await ask(account)).toMatchObject({
      text,
      end: 'cut',
      error: expect.stringContaining(cause),
    })
  }
  expect(bench.server.logged.join()).toContain('HTTP status 500')
  expect(bench.server.logged.join()).not.toContain(KEY)
})

test('events are read whatever their line endings, and wherever the bytes are split', async () => {
  const bytes = Buffer.from(
    ': ping\r\n\r\ndata: año\r\ndata:b\r\n\r\nevent: x\ndata: c\n\ndata: d\r\r',
  )
  for (let at = 0; at <= bytes.length; at++) {
    const events = []
    const stream = ReadableStream.from([bytes.subarray(0, at), bytes.subarray(at)])
    for await (const data of readEventStream(stream)) events.push(data)
    expect(events).toEqual(['año\nb', 'c', 'd'])
  }
})

describe('in a session', () => {
  async function halfAnswered() {
    const { session } = await bench.signedIn()
    const assistant = createAssistant(session)
    let response: ServerResponse
    model.respond = (opened) => streaming((response = opened)).write(chunk('Half'))
    const asked = assistant.ask('Why?')
    await expect.poll(() => assistant.$current.get()?.answer, { timeout: 20_000 }).toBe('Half')
    return { session, assistant, response, asked }
  }

  test('text shows as it arrives, and a broken connection marks it as cut', async () => {
    const { assistant, response, asked } = await halfAnswered()
    response.destroy()
    await asked
    expect(assistant.$history.get()).toMatchObject([{ answer: 'Half', end: 'cut' }])
  })

  test('stopping keeps the text and ends the model’s request', async () => {
    const { assistant, response, asked } = await halfAnswered()
    assistant.stop()
    await Promise.all([asked, once(response, 'close')])
    expect(assistant.$history.get()).toMatchObject([{ answer: 'Half', end: 'stopped' }])
  })

  test('signing out drops the answer that is arriving', async () => {
    const { session, response, asked } = await halfAnswered()
    await Promise.all([signOut(session), once(response, 'close')])
    expect(await asked).toBe(false)
  })

  test('ten entries are kept, newest first, and a follow-up carries those of its period', async () => {
    const { session } = await bench.signedIn()
    const assistant = createAssistant(session)
    for (let number = 1; number <= 11; number++) await assistant.ask(`Q${number}`)
    const kept = createAssistant(session).$history.get()
    expect(kept.map(({ question }) => question).join()).toBe('Q11,Q10,Q9,Q8,Q7,Q6,Q5,Q4,Q3,Q2')
    expect(lastPrompt().match(/Q\d+/g)).toEqual(['Q8', 'Q9', 'Q10', 'Q11'])
    session.shared(createFilter).$period.set('today')
    await assistant.ask('Q12', 'es')
    expect(lastPrompt()).toContain('Answer in Spanish')
    expect(lastPrompt().match(/Q\d+/g)).toEqual(['Q12'])
    expect(createAssistant(session, crypto.randomUUID()).$history.get()).toEqual([])

    model.respond = (response) => response.writeHead(500).end()
    expect(await assistant.ask('Q13')).toBe(false)
    expect(assistant.$error.get()).toContain('HTTP status 500')
    expect(assistant.$history.get()[0].question).toBe('Q12')
  })
})

test('a company’s questions are limited by the hour', async () => {
  const account = await bench.server.signUp()
  for (let asked = 0; asked < PER_HOUR; asked++) expect((await ask(account)).status).toBe(200)
  expect((await ask(account)).status).toBe(429)
  expect((await ask(await bench.server.signUp())).status).toBe(200)
})

test('an endpoint needs a model, and takes no credentials in its address', () => {
  expect(() => assistantSettings({ SONDE_ASSISTANT_URL: model.url })).toThrow(
    'SONDE_ASSISTANT_MODEL',
  )
  const SONDE_ASSISTANT_URL = model.url.replace('//', '//name:word@')
  expect(() => assistantSettings({ SONDE_ASSISTANT_URL, SONDE_ASSISTANT_MODEL: 'm' })).toThrow(
    'credentials',
  )
})

test('a silent model is given up on', async () => {
  await bench.server.restart({ SONDE_ASSISTANT_TIMEOUT_SECONDS: '1' })
  model.respond = () => undefined
  expect(await ask(await bench.server.signUp())).toMatchObject({
    end: 'cut',
    error: 'The AI model took too long',
  })
})

test('without an endpoint the summary is built by rule, and says so', async () => {
  await bench.server.restart({ SONDE_ASSISTANT_URL: '' })
  const office = await infectedOffice()
  const incident = await ask(office, { incident_id: office.incident_id })
  expect(incident).toMatchObject({ source: 'rules', end: 'complete' })
  expect(incident.text).toMatch(
    /^Taken as: “Summarise this incident”\s+Malware: malware\[\.\]sonde\[\.\]test.*• 10\.0\.0\.1.*What to do next/s,
  )
  expect((await ask(office)).text).toContain(
    '1 incident from this period is open. Events analysed: 1.',
  )
  expect((await ask(office, YEAR_2025, { 'accept-language': 'es' })).text).toContain('1 incidente')

  const quiet = await createOffice(bench.server)
  expect((await ask(quiet)).text).toContain('No traffic arrived')
  await quiet.send([query('www.example.com')])
  expect((await ask(quiet)).text).toContain('No incident from this period is open')
  expect((await ask(quiet)).text).toContain('known threats are not being checked')
  const before = { from: '2024-01-01T00:00:00Z', to: '2024-02-01T00:00:00Z' }
  expect((await ask(office, before)).text).toContain('1 incident outside this selection is still')
})

test('without an endpoint each offered question has its own answer, and any other none', async () => {
  const office = await infectedOffice()
  for (const [subject, offered] of [
    [YEAR_2025, PERIOD_QUESTIONS],
    [{ incident_id: office.incident_id }, INCIDENT_QUESTIONS],
  ] as const) {
    const answers = new Set()
    for (const [topic, { id: question }] of offered) {
      const { text } = await ask(office, { ...subject, question })
      expect((await ask(office, { ...subject, question: 'Anything', topic })).text).toBe(text)
      answers.add(text)
    }
    expect(answers.size).toBe(offered.length)
  }

  const asker = await infectedOffice()
  const answerTo = async (question) => (await ask(asker, { ...YEAR_2025, question })).text
  for (const question of ['which computers are INFECTED', '¿Qué equipos están afectados?']) {
    expect(await answerTo(question)).toContain('• 10.0.0.1: malware[.]sonde[.]test')
  }
  for (const question of ['Which machine sends the most traffic?', 'When is lunch?', 'Hello']) {
    expect(await answerTo(question)).toMatch(/^That cannot be answered.*• What was not checked/s)
  }
})
