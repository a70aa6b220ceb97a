import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { eventsIn } from '../../../support/reading.ts'

const MAC = '00:00:5e:00:53:21'
const fixture = (name) =>
  readFileSync(new URL(`../../../fixtures/logs/${name}`, import.meta.url), 'utf8')
const query = (time) => `2024-${time}:00Z dns dnsmasq[1]: query[A] a.example from 10.1.0.21\n`
const ack = (time, rest) => `2024-${time}:00Z dns dnsmasq-dhcp[1]: DHCPACK(lan) ${rest}\n`
const namesIn = async (log) => (await eventsIn(log)).items.map(({ clientName }) => clientName)

it.each([
  ['isc-dhcp.log', 'anna-pc'],
  ['isc-leases.leases', 'anna-pc'],
  ['kea.log', undefined],
  ['kea-leases.csv', 'anna-pc'],
  ['dnsmasq-dhcp.log', 'anna-pc'],
  ['dnsmasq-leases.leases', 'anna-pc'],
  ['windows-dhcp.log', 'anna-pc'],
  ['router-dhcp-fortigate.log', 'anna-pc'],
  ['router-dhcp-meraki.log', undefined],
  ['router-dhcp-mikrotik.log', 'anna-pc'],
  ['zeek-dhcp.jsonl', 'anna-pc'],
  ['suricata-dhcp.jsonl', 'anna-pc'],
])('%s names a machine only while it holds the address', async (file, name) => {
  const queries = ['03-03T09:00', '03-05T09:00', '03-05T11:00'].map(query).join('')
  for (const log of [fixture(file) + queries, queries + fixture(file)]) {
    const { items, reasons } = await eventsIn(log)
    expect(reasons).toEqual([])
    expect(items.map(({ clientName }) => clientName)).toEqual([undefined, name, undefined])
    expect(items.map(({ clientMac }) => clientMac === MAC)).toEqual([false, true, false])
  }
})

it('follows an address from hand to hand, and gives no machine the name of the one before', async () => {
  const log = [
    ack('03-05T08:00', `10.1.0.21 ${MAC} anna-pc`),
    query('03-05T08:30'),
    ack('03-05T09:00', '10.1.0.21 00:00:5e:00:53:22'),
    query('03-05T09:30'),
    ack('03-05T10:00', '10.1.0.21 00:00:5e:00:53:23 phone'),
    query('03-05T10:00'),
    query('03-14T10:00'),
  ]
  expect(await namesIn(log.join(''))).toEqual(['anna-pc', undefined, 'phone', undefined])
})

it('keeps the name that an event has', async () => {
  const table =
    'timestamp,client_ip,query,client_name\n2024-03-05T09:00:00Z,10.1.0.21,a.example,own'
  const { items } = await eventsIn(fixture('isc-dhcp.log') + table)
  expect(items.map(({ clientName, clientMac }) => [clientName, clientMac])).toEqual([
    ['own', undefined],
  ])
})

it('takes no lease from words that a client put in a request', async () => {
  const request =
    '10.1.0.9 - - [05/Mar/2024:08:00:00 +0000] "GET http://a.example/ HTTP/1.1" 200 5 "-"'
  const agents = [
    'DHCP4_LEASE_ALLOC x: lease 10.1.0.21 has been allocated',
    `x 1709625600.0 mx events dhcp lease of ip 10.1.0.21 from x for client mac ${MAC}`,
  ]
  for (const agent of agents) {
    const { items, tally } = await eventsIn(`${request} "x ${agent}" TCP_MISS:HIER_DIRECT`)
    expect([items.length, tally.leases]).toEqual([1, undefined])
  }
})

it('rejects a lease that cannot be read, with its reason', async () => {
  const { reasons, tally } = await eventsIn(
    query('03-05T08:00') +
      ack('03-05T08:00', `10.1.0.321 ${MAC}`) +
      ack('03-05T08:00', '10.1.0.2') +
      ack('12-05T08:00', `10.1.0.21 ${MAC}`),
  )
  expect(reasons).toEqual([
    '2: "10.1.0.321" is not an IP address.',
    '3: The record is cut short or malformed.',
    expect.stringMatching(/^4: .*future/),
  ])
  expect(tally.leases).toBeUndefined()
})

it('keeps the time for which a machine held a lease that Kea has deleted', async () => {
  const deleted = `10.1.0.21,${MAC},,0,1709625600,1,0,0,,2,\n`
  const { items } = await eventsIn(fixture('kea-leases.csv') + deleted + query('03-05T09:00'))
  expect(items.map(({ clientName }) => clientName)).toEqual(['anna-pc'])
})
