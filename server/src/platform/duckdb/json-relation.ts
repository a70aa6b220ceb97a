import { randomUUID } from 'node:crypto'
import { writeFile } from 'node:fs/promises'
import { sql, type RawBuilder } from 'kysely'
import type { Connection } from './engine.ts'

/** DuckDB's type for each key. */
export type ColumnTypes = Record<string, string>

/**
 * Reads files that each hold a JSON array, which is three times as fast as parsing a parameter.
 * Its virtual column `filename` says where a row is from.
 */
export function readJson(files: string[], types: ColumnTypes): RawBuilder<unknown> {
  const columns = Object.entries(types).map(([key, type]) => sql`${sql.lit(key)}: ${sql.lit(type)}`)
  return sql`read_json(
    ${fileList(files)}, format = 'array', columns = {${sql.join(columns)}},
    hive_partitioning = false, maximum_object_size = 1048576
  )`
}

/** DuckDB takes a path as a pattern, and the operator's folder may have any name. */
export function fileList(files: string[]): RawBuilder<unknown> {
  return sql`[${sql.join(files.map((file) => sql.lit(file.replace(/[*?[]/g, '[$&]'))))}]`
}

/** Makes any number of rows into a relation to join with. */
export async function relationOf(
  connection: Connection,
  rows: readonly object[],
  types: ColumnTypes,
): Promise<RawBuilder<unknown>> {
  const file = await connection.scratchFile(`${randomUUID()}.json`)
  await writeFile(file, JSON.stringify(rows))
  return readJson([file], types)
}
