import { msg, type Message } from '../i18n/message.ts'
import { createPagedList, type PagedList } from '../loader/paged-list.ts'
import type { ThreatType } from '../rules/threats.ts'
import type { Session } from '../session/types.ts'
import { listNotifications, type Notification } from '../wire/notifications.ts'

const PAGE_SIZE = 5

export const NOTIFICATION_TITLES: Record<ThreatType, Message> = {
  Malware: msg('Malware contact'),
  DGA: msg('Contact with a generated domain'),
  C2C: msg('Command-and-control contact'),
  Mining: msg('Mining pool contact'),
  Spam: msg('Spam source contact'),
  Anonymizer: msg('Anonymizer contact'),
  Phishing: msg('Phishing contact'),
  'Network Scan': msg('Network scan'),
  'Unusual Login': msg('Unusual sign-in'),
  Spambox: msg('Threat in reported mail'),
}

export function createNotifications(session: Session): PagedList<Notification> {
  return createPagedList(session, {
    pageSize: PAGE_SIZE,
    topics: ['notifications'],
    load: ({ call }, query) => call(listNotifications, { query }),
  })
}
