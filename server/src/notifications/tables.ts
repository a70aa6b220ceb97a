import type { Generated } from 'kysely'

/** What a notification says is read from the contacts, so it stays true when some are removed. */
interface NotificationsTable {
  company_id: number
  id: Generated<string>
  adversary: string
  sample: boolean
  /** Orders notifications, also those raised in one instant. */
  position: Generated<number>
  notified_at: Date
  read: Generated<boolean>
}

declare module '../database/tables.ts' {
  interface Tables {
    notifications: NotificationsTable
  }
}
