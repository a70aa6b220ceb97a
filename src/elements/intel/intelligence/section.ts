import type { CompanyPolicy } from '../../../contract/api/policy.ts'

export interface SectionProps {
  mayChange: boolean
  /** Undefined until it has loaded. */
  policy?: CompanyPolicy
}
