import type { Message } from '../../../src/core/i18n/message.ts'
import type { ContactType } from '../../../src/core/rules/threats.ts'
import type { Indicator } from './indicator.ts'

/** What one line holds: indicators, and the reasons why others were rejected. Often nothing. */
export type Entries = (Indicator | Message)[]

export interface ListParser {
  /** Where it is more exact than the format's. */
  id?: string
  /** Gets each line that is not blank. */
  parse(line: string): Entries
  /** For a format that can be read only as a whole, or that has a record left over. */
  finish?(): Entries
}

/** Each file in lists/ exports one of these as `format`. */
export interface ListFormat {
  id: string
  /** Formats are tried from the lowest rank, so the vaguer a format, the higher its rank. */
  rank: number
  /** Gives a parser if the file's first lines are in this format. */
  open(head: string[], defaultThreat: ContactType): ListParser | undefined
}

export function isComment(line: string): boolean {
  return /^(?:[#;!]|\/\/)/.test(line)
}
