import type { Company, User } from '../../../../src/contract/api/user.ts'
import { unauthorized } from '../../platform/http/refusal.ts'
import type { Services } from '../../platform/services/services.ts'
import { meets } from '../access/levels.ts'
import { brandOfCaller } from '../brand/find.ts'
import { collectorKey } from '../companies/collector-key.ts'
import { forCompany } from '../companies/company-db.ts'
import { presentCompany } from '../companies/present.ts'
import type { CompanyRow } from '../companies/tables.ts'
import { addHolder } from '../offboarding/holders.ts'
import type { Caller } from '../sessions/caller.ts'
import { reachableCustomers } from '../sessions/reach.ts'
import type { UserRow } from '../sessions/tables.ts'

/** A person as others see them. */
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
    otp_required_for_login: row.otp_required_for_login,
    company: presentCompany(company),
  }
}

/** With the collector key, if the caller is the company's own admin. */
async function presentCompanyTo(
  services: Services,
  caller: Caller,
  company: CompanyRow,
): Promise<Company> {
  if (!meets('owner', caller, company)) return presentCompany(company)
  const key = await collectorKey(services, company)
  await addHolder(services.db, { caller, company }, 'collector_key')
  return { ...presentCompany(company), custom_collector_api_key: key }
}

/** Tells nothing of the manager behind the key. */
function presentTechnician(caller: Caller, msp: NonNullable<Caller['msp']>): User {
  return {
    id: caller.userId,
    jti: caller.jti,
    email: '',
    name: caller.label,
    role: caller.rights === 'admin' ? 'admin' : 'user',
    time_zone: caller.home.time_zone,
    time_zone_name: caller.home.time_zone,
    sign_in_count: 0,
    show_tutorial: false,
    otp_required_for_login: false,
    company: presentCompany(caller.home),
    msp: { name: msp.name, read_only: msp.readOnly },
  }
}

async function presentCustomers(
  { db }: Services,
  caller: Caller,
): Promise<Pick<User, 'supervised_customers' | 'technician'>> {
  const technician = caller.role !== 'customer_manager' && caller.grants.length > 0
  const customers = await reachableCustomers(db, caller)
  if (!technician) return { supervised_customers: customers.map(presentCompany) }
  const supervised_customers = customers.map((row) => ({
    ...presentCompany(row),
    technician_role: row.rights,
  }))
  return { supervised_customers, technician }
}

/** The session's own user, read afresh. */
export async function presentCaller(services: Services, caller: Caller): Promise<User> {
  const brand = await brandOfCaller(services, caller)
  if (caller.msp) {
    const customers = caller.grants.length > 0 && (await presentCustomers(services, caller))
    const technician = presentTechnician(caller, caller.msp)
    return { ...technician, company: { ...technician.company, ...brand }, ...customers }
  }
  const db = forCompany(services.db, caller.home.id)
  const row = await db
    .selectFrom('users')
    .selectAll()
    .where('id', '=', caller.userId)
    .executeTakeFirstOrThrow(unauthorized)
  return {
    ...presentUser(row, caller.home, caller.jti),
    company: { ...(await presentCompanyTo(services, caller, caller.home)), ...brand },
    ...(await presentCustomers(services, caller)),
    ...(caller.isOperator && { operator: true }),
  }
}
