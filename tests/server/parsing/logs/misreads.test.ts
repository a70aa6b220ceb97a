import { describe, expect, it, test } from 'vitest'
import { eventsIn, indicatorsIn } from '../../../support/reading.ts'

const events = async (...lines) =>
  (await eventsIn(lines.join('\n'), { timeZone: 'America/Bogota' })).items
const NOON = Date.parse('2024-05-14T12:00:00Z')

describe('pfSense and OPNsense', () => {
  const WAN = '192.0.2.2'
  const pf = (verdict, way, client, { second = 0, label = '1000' } = {}) =>
    `2024-05-14T12:00:0${second}Z fw filterlog[1]: 7,,,${label},${way === 'in' ? 'igb1' : 'igb0'},match,${verdict},${way},4,0x0,,64,1,0,DF,6,tcp,60,${client},203.0.113.9,50000,443,0,S`
  const clients = async (...lines) => (await events(...lines)).map(({ client }) => client)

  it('count a connection once, for the machine and not the WAN address', async () => {
    const [entering, leaving] = [pf('pass', 'in', '10.0.0.7'), pf('pass', 'out', WAN)]
    const nat = pf('nat', 'out', '10.0.0.7')
    expect(await clients(entering, leaving)).toEqual(['10.0.0.7'])
    expect(await clients(entering, nat, leaving)).toEqual(['10.0.0.7'])
    expect(await clients(nat, leaving)).toEqual(['10.0.0.7'])
  })

  it('keep a leaving packet that nothing else accounts for', async () => {
    const leaving = pf('pass', 'out', WAN)
    expect(await clients(leaving)).toEqual([WAN])
    expect(await clients(pf('block', 'in', '10.0.0.7'), leaving)).toEqual(['10.0.0.7', WAN])
    expect(await clients(pf('pass', 'in', '10.0.0.7'), leaving, leaving)).toEqual(['10.0.0.7', WAN])
    const later = pf('pass', 'out', WAN, { second: 5 })
    expect(await clients(pf('pass', 'in', '10.0.0.7'), later)).toEqual(['10.0.0.7', WAN])
  })

  it('read a UUID label and a match rule', async () => {
    const label = '00000000-0000-4000-8000-000000000001'
    const lines = [pf('block', 'in', '10.0.0.7', { label }), pf('unkn(%u)', 'in', '10.0.0.8')]
    expect((await events(...lines)).map(({ action }) => action)).toEqual(['blocked', undefined])
  })
})

const cef = (time) => `CEF:0|A|B|1|1|T|3|rt=${time} src=10.0.0.7 dst=203.0.113.9`
const palo = (type, action, rest) =>
  `1,2024/05/14 07:00:00,1,${type},1,2024/05/14 07:00:00,10.0.0.7,192.0.2.53,,,r,,,dns,v,trust,untrust,e2,e1,d,,1,1,50000,53,0,0,0x0,udp,${action},${rest}`

it.each([
  'May 14 2024 12:00:00 UTC asa : %ASA-4-106023: Deny tcp src inside:10.0.0.7/1 dst outside:203.0.113.9/443',
  cef('May 14 2024 05:00:00 GMT-07:00'),
  cef('May 14 2024 14:00:00.000 CEST'),
  cef('May 14 2024 21:00:00 dtz=Asia/Tokyo'),
  cef('May 14 2024 07:00:00 dtz=Nowhere'),
  cef(`${NOON} dtz=Asia/Tokyo`),
  palo('TRAFFIC,end', 'allow', '90,1970-01-01T00:00:00.000+00:00,'),
  'May 14 07:00:00 utc-fw dnsmasq[1]: query[A] a.example from 10.0.0.7',
])('dates %s rightly', async (line) => {
  expect(await events(line)).toMatchObject([{ time: NOON }])
})

it('reads the name in a firewall’s DNS record, and its answers', async () => {
  const forti = (kind) =>
    `logid="1501054802" ${kind} eventtime=${NOON / 1000} srcip=10.0.0.7 dstip=192.0.2.53 qname="bad.example" ipaddr="203.0.113.9, 203.0.113.10" action="pass"`
  const query = { source: 'dns-queries', destination: 'bad.example' }
  for (const kind of ['type="utm" eventtype="dns-response"', 'type="dns" subtype="dns-response"']) {
    expect(await events(forti(kind))).toMatchObject([
      { ...query, answers: ['203.0.113.9', '203.0.113.10'] },
    ])
  }
  const threat = (action) =>
    palo('THREAT,spyware', action, '"bad.example",generic:bad.example(109000001),any')
  expect(await events(threat('sinkhole'), threat('alert'))).toMatchObject([
    { ...query, action: 'blocked' },
    { ...query, action: 'allowed' },
  ])
})

it.each([
  '_time,host,src_ip,dest_ip\n2024-05-14T12:00:00Z,fw.corp.example,10.0.0.7,203.0.113.9',
  'Domain,Start Time,Source address,Destination address\n1,2024/05/14 07:00:00,10.0.0.7,203.0.113.9',
  '{"@timestamp":"2024-05-14T12:00:00Z","host":{"name":"fw.corp.example"},"source":{"ip":"10.0.0.7"},"destination":{"ip":"203.0.113.9"}}',
])('does not take the reporting device for the destination in %s', async (text) => {
  expect(await events(text)).toMatchObject([{ destination: '203.0.113.9' }])
})

describe('a list', () => {
  const values = async (text) => (await indicatorsIn(text)).items.map(({ value }) => value)

  it('covers the whole of a range', async () => {
    expect(await values('203.0.113.7 - 203.0.113.15')).toEqual(['203.0.113.7', '203.0.113.8/29'])
    expect(await values('203.0.113.0\t203.0.113.255\t24\t900')).toEqual(['203.0.113.0/24'])
    expect(await values('203.0.113.1 203.0.113.9')).toEqual(['203.0.113.1', '203.0.113.9'])
    expect((await indicatorsIn('a.example\n192.0.2.0-192.0.2.3 allow')).items[1]).toMatchObject({
      value: '192.0.2.0/30',
      exception: 'allowed',
    })
  })

  it('keeps a URL with no scheme whole, apart from its remark', async () => {
    const urls = ['a.example/get?id=7,8', 'a.example/a;b.js', 'a.example/in;id=4']
    expect(await values(urls.join('\n'))).toEqual(urls)
    expect(await values('a.example/x?id=7,phishing')).toEqual(['a.example/x?id=7'])
  })

  it('takes a host with a bare slash for the host', async () => {
    expect(await values('bad.example/\nfiles.example/x/')).toEqual([
      'bad.example',
      'files.example/x/',
    ])
  })

  it.each([
    ['ExpirationTime', '2040-12-31T00:00:00Z'],
    ['Expires on', '31/12/2040'],
    ['valid_to', '12/31/2040'],
    ['expiry', '31.12.2040'],
    ['expiry', '2040/12/31'],
    ['expiry', '31 Dec 2040'],
    ['expiry', '51501'],
  ])('reads %s as %s', async (column, date) => {
    const { items } = await indicatorsIn(`indicator,${column}\na.example,${date}\nb.example,never`)
    expect(items.map(({ expires }) => expires)).toEqual([Date.UTC(2040, 11, 31), undefined])
  })

  it('reads a start, and does not guess the order of a date', async () => {
    const { items, reasons } = await indicatorsIn(
      'indicator,valid_from,expires\na.example,2040-12-31,\nb.example,,03/04/2040',
    )
    expect(items).toMatchObject([{ starts: Date.UTC(2040, 11, 31) }])
    expect(reasons).toEqual(['3: Write the expiry as a date such as 2030-12-31.'])
  })
})

test('a FortiGate query that gets no answer is an event, and one that does is one', async () => {
  const record = (kind: string, name: string, rest = '') =>
    `date=2024-03-05 time=10:00:01 logid="1500054000" type="utm" subtype="dns" eventtype="dns-${kind}" srcip=10.0.0.5 srcport=5001 qname="${name}" qtype="A"${rest}`
  const answered = (name: string) => [
    record('query', name),
    record('response', name, ' ipaddr="203.0.113.9"'),
  ]
  const lines = [
    ...answered('a.example'),
    record('query', 'dead.example'),
    ...answered('b.example'),
  ]
  const { items, tally } = await eventsIn(lines.join('\n'))
  expect(items.map(({ destination, answers }) => `${destination} ${answers}`)).toEqual([
    'a.example 203.0.113.9',
    'b.example 203.0.113.9',
    'dead.example undefined',
  ])
  expect(tally).toMatchObject({ events: 3, ignored: 2 })
})

test('dnsmasq’s one reply answers the queries that it did not forward again', async () => {
  const lines = [
    'query[A] a.example from 10.0.0.1',
    'forwarded a.example to 192.0.2.53',
    'query[A] a.example from 10.0.0.2',
    'query[A] a.example from 10.0.0.3',
    'forwarded a.example to 192.0.2.53',
    'reply a.example is 203.0.113.9',
  ]
  const { items } = await eventsIn(
    lines.map((line) => `Mar  5 10:00:00 dnsmasq[1]: ${line}`).join('\n'),
  )
  expect(items.map(({ answers }) => answers)).toEqual([['203.0.113.9'], ['203.0.113.9'], undefined])
})

test.each([
  ['request: GET http://bad.example/?user=admin&mac=00:00:5e:00:53:06', undefined],
  ["agent='a request: GET http://good.example/ b' request: GET http://bad.example/", undefined],
  ["user='CORP\\' agent='Mozilla/5.0 (X)' request: GET http://bad.example/", 'CORP\\'],
  ["user='CN=Pat O'Brien' request: GET http://bad.example/", "CN=Pat O'Brien"],
])('Meraki takes nothing from the client’s own text in %s', async (rest, user) => {
  const opening = '<134>1 1709632813.000000000 mx urls src=10.0.0.6:50001 dst=203.0.113.7:80'
  const { items } = await eventsIn(`${opening} ${rest}`)
  expect(items).toMatchObject([{ destination: 'bad.example', user, clientMac: undefined }])
})
