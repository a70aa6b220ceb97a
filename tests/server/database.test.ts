import { sql } from 'kysely'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { vacuum } from '../../server/src/database/embedded.ts'
import { POSTGRES_URL } from '../support/database.ts'
import { startServer, type TestServer } from '../support/server.ts'

let server: TestServer
beforeAll(async () => void (server = await startServer()))
afterAll(() => server.stop())

test('values and errors look the same on either database', async () => {
  const { db } = server.services
  const [bytes, time] = [Buffer.from([0, 255]), new Date('2026-03-29T01:30:00Z')]
  const { rows } = await sql`
    select sum(5::bigint) as total, count(*) as count, ${bytes}::bytea as bytes,
      ${time}::timestamptz as time, ${['a,b']}::text[] as list, current_setting('timezone') as zone
  `.execute(db)
  expect(rows).toEqual([{ total: 5, count: 1, bytes, time, list: ['a,b'], zone: 'UTC' }])
  await expect(sql`select 1 / ${0}::int`.execute(db)).rejects.toMatchObject({ code: '22012' })
})

test.skipIf(POSTGRES_URL)('the embedded database is vacuumed', async () => {
  await server.signUp()
  await vacuum(server.services.db)
  const statistics = sql`select reltuples from pg_class where relname = 'users'`
  expect((await statistics.execute(server.services.db)).rows).toEqual([{ reltuples: 1 }])
})

test('a database from a newer version is refused', async () => {
  await sql`insert into migrations (name) values ('9999-future')`.execute(server.services.db)
  await expect(server.restart()).rejects.toThrow(/newer Sonde.*Upgrade/)
})
