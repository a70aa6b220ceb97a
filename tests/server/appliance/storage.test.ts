import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { packBatches } from '../../../server/src/appliance/spool/batches.ts'
import { withoutCredentials } from '../../../server/src/appliance/spool/credentials.ts'
import {
  createLogTail,
  type LogTail,
} from '../../../server/src/appliance/inputs/follow/log-tail.ts'
import { openSpool } from '../../../server/src/appliance/spool/spool.ts'

let folder: string
beforeEach(() => void (folder = fs.mkdtempSync(join(tmpdir(), 'sonde-storage-'))))
afterEach(() => fs.rmSync(folder, { recursive: true }))

describe('the spool', () => {
  const batch = { body: Buffer.from('batch'), events: 3 }

  test('forgets a batch whose offset was not committed', async () => {
    const spool = await openSpool(folder, 1e6)
    await spool.commit([batch], { checkpoint: { input: 'log', position: 10 } })
    const ledger = fs.readFileSync(join(folder, 'ledger.json'))
    await spool.commit([batch, batch], { checkpoint: { input: 'log', position: 30 } })
    fs.writeFileSync(join(folder, 'ledger.json'), ledger)

    const reopened = await openSpool(folder, 1e6)
    expect(reopened.size()).toMatchObject({ batches: 1, events: 3 })
    expect(reopened.positionOf('log')).toBe(10)
  })

  test('refuses the state of a newer version', async () => {
    fs.writeFileSync(join(folder, 'ledger.json'), '{"version":2}')
    await expect(openSpool(folder, 1e6)).rejects.toThrow('newer Sonde')
  })
})

describe.each(['running', 'stopped'])('a log that is rotated while %s', (state) => {
  let log: string
  let tail: LogTail
  let clock: number
  let warnings: string[]
  const warn = (line: string) => void warnings.push(line)

  function write(path: string, text: string) {
    fs.appendFileSync(path, text)
    fs.utimesSync(path, ++clock, clock)
  }

  async function read() {
    if (state === 'stopped') {
      await tail.close()
      tail = createLogTail(log, tail.position(), warn)
    }
    const lines = []
    for (let chunk = await tail.next(); chunk; chunk = await tail.next()) lines.push(...chunk.lines)
    return lines
  }

  function copyAndTruncate() {
    write(`${log}.1`, fs.readFileSync(log, 'utf8'))
    fs.truncateSync(log)
  }

  beforeEach(async () => {
    log = join(folder, 'dns.log')
    clock = 1000
    warnings = []
    write(`${log}.9`, 'history\n')
    tail = createLogTail(log, { offset: 0, fingerprint: '', since: clock * 1000 }, warn)
    write(log, 'one\ntw')
    expect(await read()).toEqual(['one'])
    write(log, 'o\n')
  })
  afterEach(() => tail.close())

  test('by rename is read to its end, late lines too', async () => {
    fs.renameSync(log, `${log}.1`)
    write(log, '')
    expect(await read()).toEqual(['two'])
    write(`${log}.1`, 'three\n')
    write(log, 'four\n')
    expect(await read()).toEqual(['three', 'four'])
    expect(await read()).toEqual([])
  })

  test('by copy and truncate loses nothing, though the new log is longer', async () => {
    copyAndTruncate()
    write(log, 'three\nfour\n')
    expect(await read()).toEqual(['two', 'three', 'four'])
  })

  function compress(from: string, to: string) {
    const { mtime } = fs.statSync(from)
    fs.writeFileSync(to, gzipSync(fs.readFileSync(from)))
    fs.utimesSync(to, mtime, mtime)
    fs.rmSync(from)
  }

  test('twice and compressed is read in order, once', async () => {
    compress(log, `${log}.2.gz`)
    write(log, 'three\n')
    compress(log, `${log}.1.gz`)
    write(log, 'four\n')
    expect(await read()).toEqual(['two', 'three', 'four'])
    expect(await read()).toEqual([])
    expect(warnings).toEqual([])
  })

  test("into Zeek's folder for the day loses nothing", async () => {
    for (const name of ['current', '1970-01-01']) fs.mkdirSync(join(folder, name))
    await tail.close()
    log = join(folder, 'current', 'dns.log')
    tail = createLogTail(log, { offset: 0, fingerprint: '', since: clock * 1000 }, warn)
    write(log, 'one\n')
    expect(await read()).toEqual(['one'])
    write(log, 'two\n')
    compress(log, join(folder, '1970-01-01', 'dns.00:00:00-01:00:00.log.gz'))
    write(log, 'three\n')
    expect(await read()).toEqual(['two', 'three'])
  })

  test('loses its last lines when it is deleted only if nothing was running', async () => {
    fs.rmSync(log)
    write(log, 'three\n')
    const isRunning = state === 'running'
    expect(await read()).toEqual(isRunning ? ['two', 'three'] : ['three'])
    expect(warnings.splice(0)).toHaveLength(isRunning ? 0 : 1)
  })

  test.each([
    ['win32', 0],
    ['linux', 1],
  ])('on %s is held open %i times between reads', async (platform, times) => {
    const spy = vi.spyOn(process, 'platform', 'get').mockReturnValue(platform)
    onTestFinished(() => spy.mockRestore())
    expect(await tail.next()).toMatchObject({ lines: ['two'] })
    const links = fs.readdirSync('/proc/self/fd').map((fd) => `/proc/self/fd/${fd}`)
    const isLog = (link: string) => {
      const [open, own] = [fs.statSync(link, { throwIfNoEntry: false }), fs.statSync(log)]
      return open?.ino === own.ino && open.dev === own.dev
    }
    expect(links.filter(isLog)).toHaveLength(times)
  })

  test.each(['backup/dns.log', 'dns2025-03-05T10-07-00Z.log'])(
    'by Windows, to %s, loses nothing',
    async (name) => {
      fs.mkdirSync(join(folder, 'backup'))
      write(join(folder, name), fs.readFileSync(log, 'utf8'))
      fs.rmSync(log)
      write(log, 'three\nfour\n')
      expect(await read()).toEqual(['two', 'three', 'four'])
      expect([await read(), warnings]).toEqual([[], []])
    },
  )

  if (state === 'running')
    test('to any name is found, though the new log begins alike', async () => {
      fs.mkdirSync(join(folder, 'old'))
      fs.renameSync(log, join(folder, 'old', 'yesterday'))
      write(log, 'one\nthree\n')
      expect(await read()).toEqual(['two', 'one', 'three'])
    })

  test('twice is read in order', async () => {
    fs.renameSync(log, `${log}.2`)
    write(`${log}.1`, 'three\n')
    write(log, 'four\n')
    expect(await read()).toEqual(['two', 'three', 'four'])
  })

  test('with no copy kept is read anew, with a warning', async () => {
    fs.writeFileSync(log, 'three\nfour\n')
    expect(await read()).toEqual(['three', 'four'])
    expect(warnings).toEqual([expect.stringContaining('may be lost')])
  })
})

test('a batch holds no credentials', async () => {
  const event = { time: 0, source: 'proxy-log', client: '10.0.0.1', destination: 'a.test' } as const
  const [batch] = await packBatches([{ ...event, url: 'ftp://me:p@ss@a.test/x@y' }], {})
  expect(gunzipSync(batch!.body).toString()).toContain('"ftp://a.test/x@y"')
  expect(withoutCredentials('GET http://me:cut-sho')).toBe('GET http://')
  expect(withoutCredentials('GET http://a.test:8080')).toBe('GET http://a.test:8080')
})

test.each([
  ['UTF-8', (text) => Buffer.from(text)],
  ['UTF-16LE', (text) => Buffer.from(text, 'utf16le')],
  ['UTF-16BE', (text) => Buffer.from(text, 'utf16le').swap16()],
])('a log in %s with its byte-order mark is followed by whole lines', async (_, encode) => {
  const log = join(folder, 'dns.log')
  const tail = createLogTail(log, { offset: 0, fingerprint: '', since: 0 }, () => {})
  // In UTF-16, the bytes of a line feed also lie across the last three characters.
  fs.writeFileSync(log, encode('\uFEFFé\n\u0100\u0a41\u0100'))
  expect((await tail.next())?.lines).toEqual(['é'])
  fs.appendFileSync(log, encode('!\nthree\n'))
  expect((await tail.next())?.lines).toEqual(['\u0100\u0a41\u0100!', 'three'])
  await tail.close()
})
