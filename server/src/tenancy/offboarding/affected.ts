import { sql, type RawBuilder } from 'kysely'
import type { OffboardingItem } from '../../../../src/contract/api/offboarding.ts'
import type { Services } from '../../platform/services/services.ts'
import type { CompanyDb } from '../companies/company-db.ts'
import type { Kinds } from './kind.ts'

type Store = Pick<Services, 'clock' | 'hooks'>

export interface Affected {
  kind: keyof Kinds
  items: string[]
  names: string[]
  ended: boolean
}

/** What the company still has of that which the chosen rows of `holders` name. */
export async function findAffected(
  { clock, hooks }: Store,
  db: CompanyDb,
  chosen: RawBuilder<boolean>,
): Promise<Affected[]> {
  const affected: Affected[] = []
  for (const kind of Object.keys(hooks.offboardingKinds) as Affected['kind'][]) {
    const { existing, ending, heldAs = kind } = hooks.offboardingKinds[kind]
    // A webhook that is deleted needs no other entry.
    const isOfWebhook = kind.startsWith('webhook_') || kind === 'provider_channel'
    const deleted = isOfWebhook && affected.find((one) => one.kind === 'webhook')
    const { rows } = await sql<{ item: string; name: string }>`
      select item, name from (${existing(db, clock.now())}) as existing
      where item <> all(${deleted ? deleted.items : []}::text[]) and item in (
        select item from ${db.table('holders')} where kind = ${heldAs} and ${chosen}
      )
      order by name
    `.execute(db)
    const names = rows.map(({ name }) => name).filter(Boolean)
    const items = rows.map(({ item }) => item)
    if (rows.length > 0) affected.push({ kind, items, names, ended: ending !== undefined })
  }
  return affected
}

export function presentAffected({ kind, names, ended }: Affected): OffboardingItem {
  return { kind, names, ended }
}

export async function previewOffboarding(
  store: Store,
  db: CompanyDb,
  party: { user_id: number } | { provider_id: number },
): Promise<OffboardingItem[]> {
  const chosen =
    'user_id' in party
      ? sql<boolean>`user_id = ${party.user_id}`
      : sql<boolean>`provider_id = ${party.provider_id}`
  return (await findAffected(store, db, chosen)).map(presentAffected)
}
