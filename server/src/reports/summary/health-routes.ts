import { sql } from 'kysely'
import { GAP_KINDS } from '../../../../src/contract/api/coverage.ts'
import {
  getCustomerHealth,
  type CustomerHealth,
} from '../../../../src/contract/api/customer-overview.ts'
import { pagedReply, pageWindow } from '../../platform/http/paging.ts'
import { route } from '../../tenancy/access/route.ts'
import { presentCompany } from '../../tenancy/companies/present.ts'
import type { CompanyRow } from '../../tenancy/companies/tables.ts'
import { namedLike } from '../../tenancy/providers/directory.ts'
import { reachedSupervisions } from '../../tenancy/sessions/reach.ts'
import { readCoverages } from '../coverage/coverage.ts'
import { COVERED_SPAN } from './customer-routes.ts'

/** So that no statement keeps other calls waiting for long. */
const CUSTOMERS_PER_STEP = 100

/** A customer's gaps come with the gravest first. */
function gravity({ gaps: [first] }: CustomerHealth): number {
  return GAP_KINDS.findIndex((kind) => kind === first?.kind)
}

export const customerHealthRoute = route(
  getCustomerHealth,
  { access: 'technician', scope: 'customers:read' },
  async ({ services, caller, query }) => {
    const now = services.clock.now().getTime()
    const range = { from: now - COVERED_SPAN, to: now + 1 }
    const kinds: readonly string[] = query.kinds?.length ? query.kinds : GAP_KINDS
    const { rows } = await sql<CompanyRow & Pick<CustomerHealth, 'external_id'>>`
      select companies.*, external_id from ${reachedSupervisions(caller)} as reached
      join companies on companies.id = company_id
      where ${namedLike(query.search ?? '')} order by lower(name), id
    `.execute(services.db)

    const unwell: CustomerHealth[] = []
    while (rows.length > 0) {
      const step = rows.splice(0, CUSTOMERS_PER_STEP)
      const ids = step.map(({ id }) => id)
      const coverages = await readCoverages(services, ids, range)
      for (const row of step) {
        const gaps = coverages.get(row.id)?.gaps.filter(({ kind }) => kinds.includes(kind)) ?? []
        if (gaps.length === 0) continue
        unwell.push({ company: presentCompany(row), external_id: row.external_id, gaps })
      }
    }
    unwell.sort((one, other) => gravity(one) - gravity(other))
    const { limit, offset } = pageWindow(query)
    return pagedReply(query, unwell.length, unwell.slice(offset, offset + limit))
  },
)
