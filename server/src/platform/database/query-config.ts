import type pg from 'pg'

/** Ends the text of a statement that is to be prepared. */
export const PREPARED_MARK = '/* prepared */'

const names = new Map<string, string>()

/** What the driver is given for a statement. It prepares those that have a name. */
export function queryConfig(text: string, values: unknown[]): pg.QueryConfig {
  if (!text.endsWith(PREPARED_MARK)) return { text, values }
  const name = names.get(text) ?? `sonde_${names.size}`
  names.set(text, name)
  return { name, text, values }
}
