import type { RawBuilder } from 'kysely'
import type { OffboardingKind } from '../../../../src/contract/rules/offboarding.ts'
import type { Services } from '../../platform/services/services.ts'
import type { CompanyDb } from '../companies/company-db.ts'

/** One kind of thing that a person or a provider can set up or be shown. */
export interface Kind {
  /** Selects the `item` and `name` of each that the company has. */
  existing(db: CompanyDb, now: Date): RawBuilder<unknown>
  /** The kind that its holders are recorded under, if not its own. */
  heldAs?: OffboardingKind
  /** Absent for what goes on. */
  ending?: {
    /** For the audit log. */
    action: string
    /** `services.db` is the same transaction. */
    run(transaction: CompanyDb, items: string[], services: Services): Promise<unknown>
  }
}

export type Kinds = Record<Exclude<OffboardingKind, 'alerts' | 'last_alerts'>, Kind>

declare module '../../platform/services/services.ts' {
  interface Hooks {
    offboardingKinds: Kinds
  }
}
