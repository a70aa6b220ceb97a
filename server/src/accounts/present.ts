import type { User } from '../../../src/core/wire/user.ts'
import { presentCompany } from '../companies/present.ts'
import type { CompanyRow } from '../companies/tables.ts'
import type { UserRow } from './tables.ts'

export function presentUser(row: UserRow, company: CompanyRow, jti: string | null): User {
  return {
    id: row.id,
    jti,
    email: row.email,
    name: row.name,
    role: row.role,
    time_zone: row.time_zone,
    time_zone_name: row.time_zone,
    sign_in_count: row.sign_in_count,
    show_tutorial: row.show_tutorial,
    otp_required_for_login: false,
    company: presentCompany(company),
  }
}
