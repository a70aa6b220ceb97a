import type { Database } from '../database/tables.ts'
import { jobQueue } from '../jobs/queue.ts'
import { providerSettings } from '../settings/branding.ts'
import type { Services } from '../services/services.ts'
import { composeMail, type Letterhead, type Mail } from './compose.ts'
import { delivery } from './delivery.ts'

declare module '../services/services.ts' {
  interface Hooks {
    /** The brand of the provider in whose name a mail goes out, if any. */
    letterheadOfMail(db: Database, mail: Mail): Promise<Letterhead | undefined>
  }
}

interface Mailer {
  /** The operator's name for the product. */
  brand: string
  /** Queues a mail. Given a transaction, it goes out only if that commits. */
  send(db: Database, mail: Mail): Promise<void>
}

export function mailer({ settings, hooks, use }: Services): Mailer {
  const brand = settings.read(providerSettings).name
  return {
    brand,
    async send(db, mail) {
      const provider = await hooks.letterheadOfMail(db, mail)
      await use(jobQueue).enqueue(db, delivery, composeMail(mail, brand, provider))
    },
  }
}
