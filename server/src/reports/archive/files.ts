import { stringify } from 'csv-stringify/sync'
import { sql, type RawBuilder } from 'kysely'
import { CSV_HEADER, CSV_STYLE, csvRows } from '../../incidents/read/csv.ts'
import { findRows, present } from '../../incidents/read/read-incidents.ts'
import type { Reader } from '../../incidents/read/reader.ts'
import { IS_FEED_SOURCE, IS_SAMPLE_SOURCE } from '../../intel/indicators/source-kinds.ts'
import { valueRanges } from '../../intel/indicators/value-ranges.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'

const ROWS_A_PAGE = 1000
const INCIDENTS_A_PAGE = 100
const MACHINES_AN_INCIDENT = 100

const STYLE = {
  ...CSV_STYLE,
  cast: { date: (date: Date): string => date.toISOString(), boolean: String },
}

type Row = Record<string, unknown>

/** A relation's rows in the order of a unique key, in short statements. */
async function* pagesOf(
  db: CompanyDb,
  relation: RawBuilder<unknown>,
  key: string[],
  size = ROWS_A_PAGE,
): AsyncGenerator<Row[]> {
  const order = sql.join(key.map((column) => sql.id(column)))
  for (let after: RawBuilder<unknown> = sql`true`; ;) {
    const { rows } = await sql<Row>`
      select * from (${relation}) as listed where ${after} order by ${order} limit ${size}
    `.execute(db)
    const last = rows.at(-1)
    if (!last) return
    yield rows
    after = sql`(${order}) > (${sql.join(key.map((column) => last[column]))})`
  }
}

/** Only the columns that are named leave the database, so that no secret can. */
async function* table(
  db: CompanyDb,
  columns: string[],
  from: RawBuilder<unknown>,
  key = ['id'],
): AsyncGenerator<string> {
  yield stringify([columns], { ...STYLE, bom: true })
  const relation = sql`select ${sql.join(columns.map((column) => sql.id(column)))} from ${from}`
  for await (const rows of pagesOf(db, relation, key)) yield stringify(rows, { ...STYLE, columns })
}

async function* incidents(reader: Reader): AsyncGenerator<string> {
  const { db } = reader
  yield CSV_HEADER
  const own = sql`select id from ${db.table('incidents')} where not sample`
  for await (const page of pagesOf(db, own, ['id'], INCIDENTS_A_PAGE)) {
    const rows = await findRows(
      reader,
      page.map(({ id }) => String(id)),
    )
    yield csvRows(await present(reader, rows, MACHINES_AN_INCIDENT))
  }
}

/** The company's own lists. A feed's entries are its publisher's. */
async function* indicators(db: CompanyDb): AsyncGenerator<string> {
  const columns = [
    'list',
    'kind',
    'value',
    'threat',
    'exception',
    'ports',
    'starts_at',
    'expires_at',
  ]
  yield stringify([columns], { ...STYLE, bom: true })
  const { rows: lists } = await sql<{ id: string; name: string }>`
    select id, name from ${db.table('indicator_sources')}
    where version is not null and not ${IS_FEED_SOURCE} and not ${IS_SAMPLE_SOURCE} order by created_at
  `.execute(db)
  for (const { id, name } of lists) {
    for await (const range of valueRanges(db, [id])) {
      const { rows } = await sql<Row>`
        select ${name}::text as list, kind, value, threat, exception <> 0 as exception, ports, starts_at, expires_at
        from indicators where source_id = ${id} and ${range} order by value
      `.execute(db)
      yield stringify(rows, { ...STYLE, columns })
    }
  }
}

/** By file name: all but the events. The sample is left out, and machines where the plan hides them. */
export function tableFiles(reader: Reader): Record<string, AsyncIterable<string>> {
  const { db, seesEndpoints } = reader
  const ofOwnIncident = sql`incident_id in (select id from ${db.table('incidents')} where not sample)`
  return {
    'incidents.csv': incidents(reader),
    'incident-history.csv': table(
      db,
      ['incident_id', 'id', 'at', 'action', 'actor', 'text'],
      sql`${db.table('incident_history')} where ${ofOwnIncident}`,
      ['incident_id', 'id'],
    ),
    'indicators.csv': indicators(db),
    'allow-list.csv': table(
      db,
      ['id', 'kind', 'value', 'note', 'created_by', 'created_at'],
      sql`${db.table('allowed_entries')}`,
    ),
    'collectors.csv': table(
      db,
      ['id', 'name', 'kind', 'site_id', 'created_at', 'last_seen_at', 'retired_at', 'events'],
      sql`${db.table('collectors')} where kind <> 'sample'`,
    ),
    'sites.csv': table(db, ['id', 'name'], sql`${db.table('sites')} where not sample`),
    'users.csv': table(
      db,
      ['id', 'email', 'name', 'role', 'created_at'],
      sql`${db.table('users')}`,
    ),
    'audit-log.csv': table(
      db,
      ['id', 'created_at', 'action', 'actor', 'actor_company', 'address', 'details'],
      sql`${db.table('audit_entries')}`,
    ),
    ...(seesEndpoints && {
      'machines.csv': table(
        db,
        [
          'id',
          'site_id',
          'name',
          'log_name',
          'address',
          'mac',
          'owner',
          'note',
          'first_seen_at',
          'last_seen_at',
        ],
        sql`${db.table('machines')} where (not nameless or last_seen_at is not null)
          and site_id in (select id from ${db.table('sites')} where not sample)`,
      ),
    }),
  }
}
