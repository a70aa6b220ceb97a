import { sql, type RawBuilder } from 'kysely'
import { UUID } from '../../platform/database/uuid.ts'
import { MAX_ID } from '../../platform/http/input.ts'
import type { CompanyRow } from './tables.ts'

/** A company's id or its uuid. The API takes either wherever it takes one. */
export type CompanyReference = string | number

export function refersTo(
  reference: CompanyReference,
  { id, uuid }: Pick<CompanyRow, 'id' | 'uuid'>,
): boolean {
  return [String(id), uuid].includes(String(reference).toLowerCase())
}

/** Over `companies`: it is one of those named. Text that is neither an id nor a uuid names none. */
export function isCompany(...references: CompanyReference[]): RawBuilder<boolean> {
  const texts = references.map(String)
  const ids = texts.filter((text) => /^[1-9]\d*$/.test(text) && Number(text) <= MAX_ID)
  const uuids = texts.filter((text) => UUID.test(text))
  return sql`(companies.id = any(${ids}::integer[]) or companies.uuid = any(${uuids}::uuid[]))`
}
