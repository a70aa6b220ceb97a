import { randomUUID } from 'node:crypto'
import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { createServer, request } from 'node:http'
import { connect, type AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, test, vi, type TestContext } from 'vitest'
import {
  createAppliance,
  getActivation,
  getAppliance,
  rotateAppliance,
} from '../../../src/contract/api/appliances.ts'
import { updateCollector } from '../../../src/contract/api/collector-list.ts'
import { getDiagnostics } from '../../../src/contract/api/diagnostics.ts'
import { startAppliance, type TestAppliance } from '../../support/appliance.ts'
import { ask, queryPacket, startUpstream, UPSTREAM_ANSWER } from '../../support/dns.ts'
import { startServer, type Account, type TestServer } from '../../support/server.ts'

vi.setConfig({ testTimeout: 120_000 })
const POLLING = { timeout: 60_000, interval: 200 }
const folder = fs.mkdtempSync(join(tmpdir(), 'sonde-logs-'))
let server: TestServer
let account: Account

beforeAll(async () => {
  server = await startServer()
  account = await server.signUp()
})
afterAll(async () => {
  await server.stop()
  fs.rmSync(folder, { recursive: true })
})

const wallClock = () => new Date().toISOString().slice(0, 19)
const query = (name: string) => `query[A] ${name} from 10.0.0.7`
const line = (name: string) => `${wallClock()} host dnsmasq[1]: ${query(name)}\n`
const lines = (count: number) =>
  Array.from({ length: count }, (_, index) => line(`n${index}.example`)).join('')

/** The path to the server, which can be cut, or lose the replies to batches. */
async function startRelay({ onTestFinished }: TestContext) {
  const relay = { mode: 'open' as 'open' | 'down' | 'losing replies', lostReplies: 0, url: '' }
  const http = createServer((incoming, outgoing) => {
    if (relay.mode === 'down') return void incoming.socket.destroy()
    const { method, headers, url } = incoming
    const onward = request(server.url + url, { method, headers }, (reply) => {
      if (relay.mode === 'losing replies' && url!.endsWith('/batches')) {
        relay.lostReplies++
        reply.resume()
        outgoing.destroy()
      } else reply.pipe(outgoing.writeHead(reply.statusCode!, reply.headers))
    })
    incoming.pipe(onward.on('error', () => outgoing.destroy()))
  })
  await once(http.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => http.close().closeAllConnections())
  relay.url = `http://127.0.0.1:${(http.address() as AddressInfo).port}`
  return relay
}

/** Each test has an appliance of its own and mostly waits for it, so they run side by side. */
async function setUp(context: TestContext, args?: string[]) {
  const { expect, onTestFinished } = context
  const body = { appliance: { name: randomUUID(), source: 'dns-queries', time_zone: 'UTC' } }
  const params = { collectorUuid: (await account.call(createAppliance, { body })).id }
  const code = (await account.call(getActivation, { params })).code!
  const relay = await startRelay(context)
  const appliance = await startAppliance({ server: relay.url, code, args })
  onTestFinished(appliance.stop)
  const seen = () => account.call(getDiagnostics, { params })
  const reaches = (state: object) => expect.poll(seen, POLLING).toMatchObject(state)
  return { appliance, params, code, relay, seen, reaches, expect }
}

async function sendTcp({ ports }: TestAppliance, text: string) {
  await once(connect(ports.syslog, '127.0.0.1').end(text).resume(), 'close')
}

function spooledEvents({ stateDir }: TestAppliance) {
  const own = join(
    stateDir,
    fs.readdirSync(stateDir).find((name) => /^collector-/.test(name))!,
  )
  const { sequence } = JSON.parse(fs.readFileSync(join(own, 'ledger.json'), 'utf8'))
  return fs
    .readdirSync(join(own, 'spool'))
    .map((name) => name.split(/[-.]/).map(Number))
    .reduce((sum, [number, events]) => sum + (number! <= sequence ? events! : 0), 0)
}

test.concurrent('a changed zone applies without a restart', async (context) => {
  const { appliance, params, reaches, expect } = await setUp(context)
  await sendTcp(appliance, line('before.example'))
  await account.call(updateCollector, { params, body: { collector: { time_zone: 'Asia/Tokyo' } } })
  await vi.waitUntil(() => appliance.output().includes('Asia/Tokyo'), POLLING)
  const text = line('after.example')
  await sendTcp(appliance, text)
  const time = new Date(`${text.slice(0, 19)}+09:00`).toISOString()
  await reaches({ records: expect.arrayContaining([expect.objectContaining({ time })]) })
})

test.concurrent(
  'syslog arrives by UDP and TCP, with its format, rejections and a heartbeat',
  async (context) => {
    const { appliance, params, reaches, expect } = await setUp(context)
    const udp = createSocket('udp4')
    udp.send(`<30>${line('udp.example')}`, appliance.ports.syslog, '127.0.0.1', () => udp.close())
    const modern = `<30>1 ${wallClock()}Z host dnsmasq 1 - - ${query('counted.example')}`
    const bad = line('bad.example').replace('10.0.0.7', 'nobody')
    await sendTcp(appliance, `${modern.length} ${modern}<30>${line('tcp.example')}<30>${bad}`)

    await reaches({
      events: 3,
      rejected: 1,
      format: expect.stringContaining('dnsmasq'),
      rejections: [{ reason: '"nobody" is not an IP address.' }],
    })
    const { heartbeat } = await account.call(getAppliance, { params })
    expect(heartbeat?.listeners).toEqual([{ input: 'syslog', port: appliance.ports.syslog }])
  },
)

test.concurrent(
  'a stream that gives no event says why, and a future time is rejected',
  async (context) => {
    const { appliance, reaches, expect } = await setUp(context)
    const alert = `${JSON.stringify({ flow_id: 1, event_type: 'alert' })}\n`
    await sendTcp(appliance, alert.repeat(3))
    const skipped_reasons = [{ count: 3, reason: 'Records of type "alert", which is not read' }]
    await reaches({ events: 0, skipped_reasons })
    await sendTcp(appliance, `2099-01-01T00:00:00 host dnsmasq[1]: ${query('a.example')}\n`)
    const rejected_reasons = [{ count: 1, reason: expect.stringContaining('is in the future') }]
    await reaches({ events: 0, rejected: 1, skipped_reasons, rejected_reasons })
  },
)

test.concurrent(
  'an outage, kills and lost replies lose nothing and count nothing twice',
  async (context) => {
    const log = join(folder, 'killed.log')
    fs.writeFileSync(log, lines(10))
    const { appliance, relay, seen, reaches, expect } = await setUp(context, [
      '--syslog=127.0.0.1:0',
      '--follow',
      log,
    ])
    await reaches({ events: 10 })
    await expect.poll(() => spooledEvents(appliance), POLLING).toBe(0)

    relay.mode = 'down'
    await sendTcp(appliance, lines(100))
    fs.appendFileSync(log, lines(200))
    await expect.poll(() => spooledEvents(appliance), POLLING).toBe(300)
    fs.appendFileSync(log, lines(50_000))
    await vi.waitUntil(() => spooledEvents(appliance) > 300, { ...POLLING, interval: 5 })
    await appliance.halt('SIGKILL')
    fs.renameSync(log, `${log}.1`)
    fs.writeFileSync(log, lines(7))

    await appliance.start()
    relay.mode = 'losing replies'
    await vi.waitUntil(() => relay.lostReplies > 0, POLLING)
    await appliance.halt('SIGKILL')
    relay.mode = 'open'
    await appliance.start()
    await reaches({ events: 50_317 })
    await appliance.halt()
    expect(spooledEvents(appliance)).toBe(0)
    expect(await seen()).toMatchObject({ events: 50_317, dropped: 0 })
  },
)

test.concurrent('what a full spool drops is counted, across a restart', async (context) => {
  const { appliance, relay, reaches, expect } = await setUp(context, [
    '--syslog=127.0.0.1:0',
    '--spool-mb=0.001',
  ])
  relay.mode = 'down'
  await sendTcp(appliance, lines(5))
  await expect.poll(() => spooledEvents(appliance), POLLING).toBe(5)
  await sendTcp(appliance, lines(40))
  await appliance.halt()
  expect(appliance.output()).toContain('The spool is full')
  relay.mode = 'open'
  await appliance.start()
  await reaches({ events: 5, dropped: 40 })
})

test.concurrent(
  'the resolver answers with the server down, and records the real client',
  async (context) => {
    const upstream = await startUpstream()
    context.onTestFinished(upstream.stop)
    const args = ['--resolver', '127.0.0.1:0', '--upstream', upstream.address]
    const { appliance, relay, reaches, expect } = await setUp(context, args)
    relay.mode = 'down'
    const reply = await ask(appliance.ports.resolver, 'lan.example', { from: '127.0.0.8' })
    expect(reply.answers).toMatchObject([{ data: UPSTREAM_ANSWER }])
    relay.mode = 'open'
    await reaches({ records: [{ client: '127.0.0.8', destination: 'lan.example' }] })
  },
)

test.concurrent('a capture is read from a pipe, and from a file only once', async (context) => {
  const dns = queryPacket('packet.example')
  const headers = Buffer.from('4500000000000000401100000a0000070a000001c000003500000000', 'hex')
  const size = headers.length + dns.length
  const words = [0xa1b2c3d4, 0x40002, 0, 0, 65_535, 101, Date.now() / 1000, 0, size, size]
  const capture = Buffer.concat([Buffer.from(Uint32Array.from(words).buffer), headers, dns])
  const { appliance, seen, reaches, expect } = await setUp(context, ['--pcap', '-'])
  appliance.stdin.write(capture)
  await reaches({ events: 1, format: 'pcap' })
  appliance.stdin.end()
  expect(await appliance.ended()).toBe(0)

  fs.writeFileSync(join(folder, 'dns.pcap'), capture)
  for (let run = 0; run < 2; run++) {
    await appliance.start(['--pcap', join(folder, 'dns.pcap')])
    expect(await appliance.ended()).toBe(0)
    expect((await seen()).events).toBe(2)
  }
})

test.concurrent(
  'the key stays private, and each mistake gets one line with its advice',
  async (context) => {
    const { appliance, params, code, relay, expect } = await setUp(context)
    const identity = join(appliance.stateDir, 'identity.json')
    const { key } = JSON.parse(fs.readFileSync(identity, 'utf8')).active
    expect(fs.statSync(identity).mode & 0o777).toBe(0o600)
    const oneLine = (advice: string) => new RegExp(`^[^\\n]*${advice}[^\\n]*\\n$`)
    const second = (args: string[]) => startAppliance({ server: relay.url, code, args })
    await expect(second(['--state', appliance.stateDir])).rejects.toThrow(oneLine('set --state'))
    await expect(second(['--syslog=127.0.0.1:0'])).rejects.toThrow(oneLine('Get a new one'))
    await appliance.halt()

    const taken = `127.0.0.1:${new URL(server.url).port}`
    await expect(appliance.start(['--syslog', taken])).rejects.toThrow(oneLine('Stop the program'))
    const other = await account.call(createAppliance, {
      body: { appliance: { name: 'Second on this machine', source: 'proxy-log' } },
    })
    const waiting = () => account.call(getActivation, { params: { collectorUuid: other.id } })
    const withOtherCode = appliance.start(['--code', (await waiting()).code!])
    await expect(withOtherCode).rejects.toThrow(oneLine('its own --state'))
    expect((await waiting()).activated).toBe(false)
    await appliance.start(['--code', code])
    await appliance.halt()
    const rotated = await account.call(rotateAppliance, { params })
    await expect(appliance.start()).rejects.toThrow(oneLine('new --code'))
    await expect(appliance.start(['--code', 'mistyped'])).rejects.toThrow(oneLine('Get a new one'))
    await appliance.start(['--code', rotated.code!])
    expect(appliance.output()).not.toContain(key)
  },
)
