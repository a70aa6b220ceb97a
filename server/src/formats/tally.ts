import type { Message } from '../../../src/core/i18n/message.ts'

const KEPT_REJECTIONS = 100
const EXCERPT_LENGTH = 200

export interface Rejection {
  line: number
  reason: Message
  /** The start of the line. */
  text: string
}

/** What became of a file's lines. Blank lines are not counted. */
export interface Tally {
  /** Unset until it is detected. */
  format?: string
  /** Well-formed lines that give nothing of their own: titles, comments, answers, status. */
  ignored: number
  rejected: number
  /** The first hundred. */
  rejections: Rejection[]
}

export function countRejection(tally: Tally, line: number, reason: Message, text: string): void {
  tally.rejected++
  if (tally.rejections.length >= KEPT_REJECTIONS) return
  tally.rejections.push({ line, reason, text: excerpt(text) })
}

/** Safe to print to a terminal and to store as JSON in PostgreSQL. */
export function excerpt(text: string): string {
  const isCut = text.length > EXCERPT_LENGTH
  return (isCut ? `${text.slice(0, EXCERPT_LENGTH - 1)}…` : text)
    .replaceAll('\t', ' ')
    .replace(/[\p{Cc}\p{Cs}]/gu, '\uFFFD')
}
