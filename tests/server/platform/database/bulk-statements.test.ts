import fc from 'fast-check'
import { sql } from 'kysely'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { arrayLiteral } from '../../../../server/src/platform/database/array-literal.ts'
import { prepared } from '../../../../server/src/platform/database/prepared.ts'
import { startServer, type TestServer } from '../../../support/server.ts'

let server: TestServer
beforeAll(async () => void (server = await startServer()))
afterAll(() => server.stop())

it('passes any text through an array literal unchanged', async () => {
  const unit = fc.constantFrom('"', '\\', ',', '{', '}', ' ', '\n', 'NULL', 'é', '$&', "'")
  const texts = fc.array(fc.option(fc.string({ unit }), { nil: undefined }))
  const survives = fc.asyncProperty(texts, async (sent) => {
    const { rows } = await sql<{ back: unknown }>`
      select to_json(${arrayLiteral(sent, (text) => text)}::text[]) as back
    `.execute(server.services.db)
    expect(rows[0]!.back).toEqual(sent.map((text) => text ?? null))
  })
  await fc.assert(survives, { seed: 1, numRuns: 40 })
})

it('prepares a statement once, and runs it again after it has failed', async () => {
  await server.services.db.connection().execute(async (db) => {
    const divide = (by) => prepared(db, sql`select 6 / ${by}::int as quotient`)
    await expect(divide(0)).rejects.toThrow('division by zero')
    expect([await divide(2), await divide(3)]).toEqual([[{ quotient: 3 }], [{ quotient: 2 }]])
    const { rows } = await sql`
      select from pg_prepared_statements where statement like 'select 6 / %as quotient%'
    `.execute(db)
    expect(rows).toHaveLength(1)
  })
})
