import { exec } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { connect } from 'node:tls'
import { promisify } from 'node:util'
import dnsPacket from 'dns-packet'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { addIndicatorSource } from '../../server/src/intel/indicators/sources.ts'
import { frame } from '../../server/src/parsing/dns/frames.ts'
import { setAutopilot } from '../../src/contract/api/autopilot.ts'
import { getDiagnostics } from '../../src/contract/api/diagnostics.ts'
import { createGateway, deleteGateway, getGateway } from '../../src/contract/api/gateways.ts'
import { listMachines } from '../../src/contract/api/machines.ts'
import { removeMember } from '../../src/contract/api/members.ts'
import * as wire from '../../src/contract/api/roaming.ts'
import { httpsTestCommand, tlsTestCommand } from '../../src/core/collectors/roaming/guides.ts'
import { createCast } from '../support/callers.ts'
import { makeCertificate, TLS_NAME } from '../support/certificate.ts'
import { queryPacket, startUpstream, UPSTREAM_ANSWER } from '../support/dns.ts'
import { startNginx } from '../support/nginx.ts'
import { freePort } from '../support/ports.ts'
import { createClock, startServer } from '../support/server.ts'

const certificate = makeCertificate()
const clock = createClock()
let upstream, server, nginx

const run = async (command: string) =>
  (await promisify(exec)(command, { env: { PATH: process.env.PATH } })).stdout
const kdig = (options: string) =>
  run(`kdig @127.0.0.1 +tls-ca=${certificate.cert} +timeout=20 +retry=0 ${options}`)
const overTls = ({ tls }, rest: string) => kdig(`-p ${tls.port} +tls-hostname=${tls.host} ${rest}`)

function overHttps({ https_url }, rest: string) {
  const { port, pathname } = new URL(https_url)
  return kdig(`-p ${port} +tls-hostname=www.${TLS_NAME} +https=${pathname} ${rest}`)
}

/** As the proxy passes it on. */
const behindProxy = ({ https_url }) => server.url + new URL(https_url).pathname
const post = (url: string, body = queryPacket('example.com'), type = 'application/dns-message') =>
  fetch(url, { method: 'POST', headers: { 'content-type': type }, body })

async function setUp() {
  const admin = await server.signUp()
  const gateway = await admin.call(createGateway, {
    body: { gateway: { name: 'Away', addresses: [], roaming: true } },
  })
  const params = { gatewayUuid: gateway.id, collectorUuid: gateway.id }
  const add = (name: string, caller = admin) =>
    caller.call(wire.createRoamingDevice, { params, body: { device: { name } } })
  const at = ({ id }) => ({ params: { ...params, deviceUuid: id } })
  return { admin, params, add, at }
}

beforeAll(async () => {
  upstream = await startUpstream()
  const httpsPort = await freePort()
  const settings = {
    ...certificate.settings,
    SONDE_DNS_UPSTREAM: upstream.address,
    SONDE_PUBLIC_URL: `https://127.0.0.1:${httpsPort}`,
    SONDE_DNS_RATE_LIMIT: '10',
    SONDE_LOG_FORMAT: 'json',
  }
  server = await startServer(settings, { clock })
  const port = Number(new URL(server.url).port)
  nginx = await startNginx(certificate.folder, httpsPort, [port, port, port], certificate)
})

afterAll(async () => {
  await nginx?.stop()
  await Promise.all([server?.stop(), upstream?.stop()])
  certificate.remove()
})

it('answers kdig over TLS, POST and GET, and gives each device one machine from any address', async () => {
  const { admin, params, add, at } = await setUp()
  const [laptop, phone] = [await add('Laptop-7'), await add('Phone 2')]
  const answer = `${UPSTREAM_ANSWER}\n`
  expect(await overTls(laptop, '+short a.example')).toBe(answer)
  expect(await overTls(laptop, '-b 127.0.0.9 +short b.example')).toBe(answer)
  expect(await overHttps(laptop, '+short c.example')).toBe(answer)
  expect(await overHttps(phone, '+https-get +short d.example')).toBe(answer)

  await expect.poll(() => admin.call(getGateway, { params })).toMatchObject({ events: 4 })
  const [, machines] = await admin.call(listMachines, { query: {} })
  expect(machines.map(({ name }) => name).sort()).toEqual(['Laptop-7', 'Phone 2'])
  await expect
    .poll(() => admin.call(wire.getRoamingSetup, at(phone)))
    .toMatchObject({ last_seen_at: clock.now().toISOString() })
})

it('runs the wizard’s test commands', async () => {
  const { admin, params, add } = await setUp()
  const device = await add('router')
  expect(await run(`${httpsTestCommand(device.https_url)} --cacert ${certificate.cert}`)).toBe(
    '200\n',
  )
  await expect.poll(async () => (await admin.call(getDiagnostics, { params })).test).not.toBeNull()
  const onLoopback = tlsTestCommand(device.tls)
    .replace(/@\S+/, '@127.0.0.1')
    .replace('+tls-ca', `+tls-ca=${certificate.cert}`)
  expect(await run(onLoopback)).toContain('192.0.2.53')
})

it('blocks with Autopilot', async () => {
  const { admin, add } = await setUp()
  const device = await add('laptop')
  await addIndicatorSource(server.services, admin.company.id, { name: 'List' }, [
    [{ kind: 'domain', value: 'bad.example', threat: 'Malware' }],
  ])
  expect(await overTls(device, 'bad.example')).toContain('NOERROR')
  await admin.call(setAutopilot, { body: { autopilot_status: true } })
  await expect.poll(() => overTls(device, 'bad.example')).toContain('NXDOMAIN')
  expect(await overHttps(device, 'bad.example')).toContain('NXDOMAIN')
})

it('answers nobody without a secret', async () => {
  const { tls } = await (await setUp()).add('laptop')
  for (const label of ['www', '0'.repeat(32)]) {
    const stranger = { tls: { ...tls, host: `${label}.${TLS_NAME}` } }
    await expect(overTls(stranger, 'stranger.example')).rejects.toThrow()
  }
  for (const path of ['/dns-query', `/dns-query/${'0'.repeat(32)}`]) {
    expect((await post(server.url + path, queryPacket('stranger.example'))).status).toBe(404)
  }
  expect(upstream.queries.map(({ name }) => name)).not.toContain('stranger.example')
})

it('ends a secret when it is replaced, revoked or its gateway retired, on an open connection too', async () => {
  const { admin, params, add, at } = await setUp()
  const [first, other] = [await add('laptop'), await add('phone')]
  const ca = readFileSync(certificate.cert)
  const socket = connect({
    host: '127.0.0.1',
    port: first.tls.port,
    servername: first.tls.host,
    ca,
  })
  async function askOnSocket() {
    socket.write(frame(queryPacket('example.com')))
    return dnsPacket.streamDecode((await once(socket, 'data'))[0]).rcode
  }
  const statusOf = async (device) => (await post(behindProxy(device))).status
  expect(await askOnSocket()).toBe('NOERROR')

  const second = await admin.call(wire.rotateRoamingSecret, at(first))
  expect(await askOnSocket()).toBe('REFUSED')
  socket.destroy()
  expect([await statusOf(first), await statusOf(second)]).toEqual([404, 200])
  await admin.call(wire.deleteRoamingDevice, at(first))
  expect([await statusOf(second), await statusOf(other)]).toEqual([404, 200])
  await admin.call(deleteGateway, { params })
  expect(await statusOf(other)).toBe(404)
})

it('replaces the secrets that a removed admin saw, and no others', async () => {
  const { admin, add, at } = await setUp()
  const cast = createCast(server)
  const person = await cast.person(admin.company, 'admin')
  const leaver = await cast.session(person, admin.company)
  const devices = [await add('made', leaver), await add('seen'), await add('unseen')]
  await leaver.call(wire.getRoamingSetup, at(devices[1]))
  await admin.call(removeMember, { params: { id: person.id } })
  await expect
    .poll(() => Promise.all(devices.map(async (one) => (await post(behindProxy(one))).status)))
    .toEqual([404, 404, 200])
  const renewed = await admin.call(wire.getRoamingSetup, at(devices[0]))
  expect((await post(behindProxy(renewed))).status).toBe(200)
})

it('keeps secrets out of the log, the list and the traffic', async () => {
  const { admin, params, add } = await setUp()
  const device = await add('laptop')
  await overTls(device, device.tls.host)
  await post(behindProxy(device), Buffer.alloc(3))
  await expect.poll(() => admin.call(getGateway, { params })).toMatchObject({ events: 1 })
  const shown = [
    server.logged,
    nginx.output(),
    await admin.call(getDiagnostics, { params }),
    await admin.call(wire.listRoamingDevices, { params, query: {} }),
  ]
  expect(JSON.stringify(shown)).toContain(TLS_NAME)
  expect(JSON.stringify(shown)).not.toContain(device.tls.host.split('.')[0])
})

it('refuses bad requests and names, and limits each device’s rate', async () => {
  const { add } = await setUp()
  const url = behindProxy(await add('laptop'))
  const replies = [
    await fetch(url),
    await fetch(`${url}?dns=***`),
    await post(url, Buffer.alloc(3)),
    await post(url, Buffer.alloc(5000)),
    await post(url, Buffer.from('{}'), 'application/json'),
  ]
  expect(replies.map(({ status }) => status)).toEqual([400, 400, 400, 413, 415])
  await expect(add('LAPTOP')).rejects.toThrow('already have a device')
  await expect(add('pc.corp.example')).rejects.toThrow('without dots')

  const burst = await Promise.all(Array.from({ length: 120 }, () => post(url)))
  expect(new Set(burst.map(({ status }) => status))).toEqual(new Set([200, 429]))
  expect((await post(behindProxy(await add('phone')))).status).toBe(200)
})

it('offers no TLS with an expired certificate, and does not start with a wrong one', async () => {
  const { admin, params } = await setUp()
  const days = 3 * 86_400_000
  clock.advance(days)
  const later = await setUp()
  expect((await later.add('laptop')).tls).toBeNull()
  clock.advance(-days)
  expect((await admin.call(getGateway, { params })).encrypted).toEqual({ https: true, tls: true })
  const misnamed = { ...certificate.settings, SONDE_DNS_TLS_NAME: 'other.example' }
  await expect(startServer(misnamed)).rejects.toThrow('must be a certificate for *.other.example')
})
