import { listCollectors, type ListedCollector } from '../../contract/api/collector-list.ts'
import { MAX_PAGE_SIZE } from '../../contract/api/paging.ts'
import { msg } from '../../contract/i18n/message.ts'
import { ApiError } from '../runtime/client/error.ts'
import type { Session } from '../runtime/session/types.ts'

const TAKEN = msg('You already have a collector with this name')

type NameCheck = (name: string, siteId: string | undefined) => Promise<void>

/** "Office", or else "Office 2", and so on. */
export function unusedName(wanted: string, taken: string[]): string {
  let name = wanted
  for (let number = 2; taken.includes(name); number++) name = `${wanted} ${number}`
  return name
}

/**
 * Asked for a collector just like one that it has, the server gives that one. So a form that is to
 * create another first refuses the name, unless it is trying again after a lost reply.
 */
export function createNameCheck(session: Session, kind: ListedCollector['kind']): NameCheck {
  const passed = new Set<string>()
  return async (typed, siteId) => {
    const name = typed.trim()
    if (passed.has(`${siteId} ${name}`)) return
    const query = { search: name, items: MAX_PAGE_SIZE }
    const [, found] = await session.call(listCollectors, { query })
    const isTaken = found.some(
      (other) =>
        other.kind === kind && other.name === name && (!siteId || other.site_id === siteId),
    )
    if (isTaken) throw new ApiError('invalid', TAKEN, 422, { name: [session.translate(TAKEN)] })
    passed.add(`${siteId} ${name}`)
  }
}
