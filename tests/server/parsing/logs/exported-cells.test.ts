import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { eventsIn } from '../../../support/reading.ts'

const TIME = '2024-03-05T10:00:00Z'
const WEB = { source: 'proxy-log', destination: 'bad.example' }
const CONNECTION = { source: 'firewall-log', destinationPort: 443 }
const FLOW =
  '2 123456789012 eni-0a1b 10.0.0.5 203.0.113.9 49152 443 6 2 700 1709632800 1709632830 ACCEPT OK'

test.each([
  ['destination', 'https://bad.example/a', { ...WEB, url: 'https://bad.example/a' }],
  ['destination', 'bad.example/a.exe', { ...WEB, url: 'http://bad.example/a.exe' }],
  ['host', 'bad.example:443', { ...CONNECTION, destination: 'bad.example' }],
  ['destination', '203.0.113.9:443', { ...CONNECTION, destination: '203.0.113.9' }],
  ['dst_ip', '203.0.113.9:443', { ...CONNECTION, destination: '203.0.113.9' }],
  ['dst_ip', '[2001:db8::9]:443', { ...CONNECTION, destination: '2001:db8::9' }],
  ['dst_ip', '2001:db8::9:443', { destination: '2001:db8::9:443', destinationPort: undefined }],
  ['domain', '5.0/25.2.0.192.in-addr.arpa', { destination: '5.0/25.2.0.192.in-addr.arpa' }],
  ['domain,query_type', 'ab.cd/ef.bad.example,TXT', { destination: 'ab.cd/ef.bad.example' }],
])('a column %s that holds %s', async (column, cell, expected) => {
  const { items } = await eventsIn(`time,client_ip,${column}\n${TIME},10.0.0.5,${cell}\n`)
  expect(items).toMatchObject([expected])
})

test.each([
  `timestamp,message\n1709632800000,${FLOW}`,
  `timestamp,message,logStreamName\n1709632800000,"${FLOW}",eni-0a1b-all`,
  `@timestamp,@message\n2024-03-05 10:00:00.000,${FLOW}`,
])('flow logs that CloudWatch saved as CSV: %#', async (text) => {
  const { items } = await eventsIn(`${text}\n`)
  expect(items).toMatchObject([
    { ...CONNECTION, client: '10.0.0.5', destination: '203.0.113.9', bytesSent: 700 },
  ])
})

test('a PAN-OS export may have a line break in a cell', async () => {
  const clean = readFileSync('tests/fixtures/logs/paloalto-export.csv', 'utf8')
  const { items } = await eventsIn(clean.replace(',ssl,', ',"ssl\nnoted",'))
  expect(items).toHaveLength(2)
  expect(items).toEqual((await eventsIn(clean)).items)
})
