import { afterAll, beforeAll, expect, test } from 'vitest'
import { matcherFor } from '../../../server/src/intel/matcher.ts'
import { addIndicatorSource, removeIndicatorSource } from '../../../server/src/intel/sources.ts'
import { startServer } from '../../support/server.ts'

let server, ours, theirs

beforeAll(async () => {
  server = await startServer()
  ours = (await server.signUp()).company.id
  theirs = (await server.signUp()).company.id
})
afterAll(() => server?.stop())

const domain = (value) => ({ kind: 'domain', value, threat: 'C2C' })
const add = (batches) => addIndicatorSource(server.services, ours, { name: 'Ours' }, batches)

async function matchOf(companyId, destination) {
  return (await matcherFor(server.services, companyId)).match({ destination })
}

test('a list matches for its own company alone, until it is removed', async () => {
  expect(await matchOf(ours, 'a.example')).toBeUndefined()
  const { id, indicators } = await add([[domain('a.example'), domain('a.example')]])
  expect(indicators).toBe(1)
  expect(await matchOf(theirs, 'a.example')).toBeUndefined()
  expect(await removeIndicatorSource(server.services, theirs, id)).toBe(false)
  expect(await matchOf(ours, 'a.example')).toMatchObject({ threat: 'C2C', source: { id } })
  expect(await removeIndicatorSource(server.services, ours, id)).toBe(true)
  expect(await matchOf(ours, 'a.example')).toBeUndefined()
})

test('a list that fails part way never matches', async () => {
  async function* failing() {
    yield [domain('b.example')]
    expect(await matchOf(ours, 'b.example')).toBeUndefined()
    throw new Error('cut short')
  }
  await expect(add(failing())).rejects.toThrow('cut short')
  expect(await matchOf(ours, 'b.example')).toBeUndefined()
})

test('a list longer than a page is loaded whole', async () => {
  const names = Array.from({ length: 20_010 }, (_, index) => `n${index}.example`)
  await add([names.map(domain)])
  const matcher = await matcherFor(server.services, ours)
  expect(names.filter((destination) => !matcher.match({ destination }))).toEqual([])
})
