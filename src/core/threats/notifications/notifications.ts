import { atom, type ReadableAtom, type WritableAtom } from 'nanostores'
import { toApiError, type ApiError } from '../../runtime/client/error.ts'
import { msg, type Message } from '../../../contract/i18n/message.ts'
import { createLoader, type Loader } from '../../runtime/loader/loader.ts'
import { createPagedList, type PagedList } from '../../runtime/loader/paged-list.ts'
import type { ThreatType } from '../../../contract/rules/threats.ts'
import type { Session } from '../../runtime/session/types.ts'
import {
  listNotifications,
  markNotifications,
  type Notification,
} from '../../../contract/api/notifications.ts'

const PAGE_SIZE = 5

export const NOTIFICATION_TITLES: Record<ThreatType, Message> = {
  Malware: msg('Malware contact'),
  DGA: msg('Contact with a generated domain'),
  C2C: msg('C&C contact'),
  Mining: msg('Mining pool contact'),
  Spam: msg('Spam source contact'),
  Anonymizer: msg('Anonymizer contact'),
  Phishing: msg('Phishing contact'),
  'Network Scan': msg('Network scan'),
  'Unusual Login': msg('Unusual sign-in'),
  Spambox: msg('Threat in reported mail'),
}

type Shown = 'all' | 'unread'

export interface Notifications extends PagedList<Notification> {
  $shown: WritableAtom<Shown>
  /** Why the latest `mark` failed. */
  $markError: ReadableAtom<ApiError | undefined>
  /** How many are unread, on all pages. */
  unread: Loader<number>
  show(shown: Shown): void
  /** Marks all of them when given no ids. Never rejects. */
  mark(read: boolean, ids?: string[]): Promise<void>
}

export function createNotifications(session: Session): Notifications {
  const $shown = atom<Shown>('all')
  const $markError = atom<ApiError | undefined>(undefined)
  const list = createPagedList(session, {
    pageSize: PAGE_SIZE,
    filters: [$shown],
    topics: ['notifications'],
    load: ({ call }, page) =>
      call(listNotifications, {
        query: $shown.get() === 'unread' ? { ...page, state: 'unread' } : page,
      }),
  })
  const unread = createLoader(session, {
    topics: ['notifications'],
    async load({ call }) {
      const [{ count }] = await call(listNotifications, { query: { state: 'unread', items: 1 } })
      return count
    },
  })

  // Not a one-at-a-time action: a user may mark several cards faster than the server answers.
  async function mark(read: boolean, ids?: string[]): Promise<void> {
    $markError.set(undefined)
    try {
      await session.call(markNotifications, { body: { read, ids } })
      list.reload()
      unread.reload()
    } catch (thrown) {
      const error = toApiError(thrown)
      $markError.set(error)
      session.report(error)
    }
  }

  return { ...list, $shown, $markError, unread, show: (shown) => $shown.set(shown), mark }
}
