import type { AuditAlternatives } from '../../contract/api/audit-log.ts'
import { msg, type Message } from '../../contract/i18n/message.ts'
import type { Session } from '../runtime/session/types.ts'
import { ACTIONS } from './audit-actions.ts'
import { NAMES, WORDED, WORDS } from './audit-details.ts'

/** Neither case, accents nor the kind of apostrophe matter. */
function fold(text: string): string {
  return text.normalize('NFD').replace(/\p{M}/gu, '').replaceAll('’', "'").toLowerCase()
}

/** The server stores codes, so this finds those whose names on the page hold the search. */
export function alternativesTo(search: string, translate: Session['translate']): AuditAlternatives {
  const holds = (text: Message | string): boolean => fold(translate(text)).includes(fold(search))
  const codesOf = (names: Record<string, Message>, fits: (name: Message) => boolean): string[] =>
    Object.entries(names).flatMap(([code, name]) => (fits(name) ? [code] : []))

  // A line such as `Email: a@example.com` is the end of a name, then the start of a value.
  const [, label, detail_prefix] = /^(.+?):\s*(.*)$/.exec(search) ?? []
  const named = codesOf(NAMES, (name) =>
    label ? fold(translate(name)).endsWith(fold(label)) : holds(name),
  )
  const worded = [...WORDED].flatMap((detail) => {
    const line = (word: Message): string =>
      `${translate(NAMES[detail] ?? detail)}: ${translate(word)}`
    return codesOf(WORDS, (word) => holds(line(word))).map((code) => `${detail}=${code}`)
  })
  return {
    or_actions: codesOf(ACTIONS, holds).join() || undefined,
    or_actor: holds(msg('The operator')) ? 'operator' : undefined,
    or_details: [...named, ...worded].join() || undefined,
    detail_prefix: detail_prefix || undefined,
  }
}
