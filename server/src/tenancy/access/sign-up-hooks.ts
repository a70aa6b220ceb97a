import type { Registration } from '../../../../src/contract/api/sign-up.ts'
import type { Services } from '../../platform/services/services.ts'
import type { CompanyDb } from '../companies/company-db.ts'

export interface NewAccount {
  services: Services
  /** Query only through it. Whatever a hook throws undoes the whole step. */
  transaction: CompanyDb
  userId: number
}

/** A feature's part in sign-up. */
export interface SignUpHook {
  /** Throws a `Refusal` to have nothing created. `pending`: the address awaits confirmation. */
  created?(account: NewAccount & { form: Registration; pending: boolean }): Promise<void>
  /** Runs once, when the address of a pending account has been proven. */
  confirmed?(account: NewAccount): Promise<void>
  /** Someone has accepted an invitation. */
  joined?(account: NewAccount): Promise<void>
}

declare module '../../platform/services/services.ts' {
  interface Hooks {
    signUp: SignUpHook[]
  }
}
