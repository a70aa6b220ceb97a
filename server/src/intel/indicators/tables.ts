import type { Generated } from 'kysely'
import type {
  Exception,
  Indicator,
  IndicatorDetails,
  IndicatorKind,
} from '../../parsing/indicators/indicator.ts'

/** A threat's rank is 0. */
export const EXCEPTION_RANKS: Record<Exception, number> = { context: -1, allowed: 1 }

interface IndicatorSourcesTable {
  id: string
  /** Null for a public feed, which is stored once for every company. */
  company_id: number | null
  /** The upload that brought the list. Deleting it deletes the list. */
  collector_id: string | null
  name: string
  /** Null until the list is complete, and new whenever its indicators change. */
  version: string | null
  /** Set on a new copy of that source while it is being read. A discarded source names itself. */
  replaces: string | null
  /** The one copy that may be adopted. */
  latest_copy: string | null
  /** Set while a copy is being adopted, and still if that was interrupted. */
  next_version: string | null
  /** It was read when a list's exceptions were taken for threats. */
  predates_exceptions: Generated<boolean>
  /** The company's indicators that were entered one by one. */
  entered: Generated<boolean>
  /** How many indicators a list or feed holds. */
  size: Generated<number>
  /** About what it takes in memory. */
  bytes: Generated<number>
  created_at: Date
}

/** It has no `company_id`: take a source's id from a scoped or an explicitly cross-company query. */
interface IndicatorsTable extends Pick<Indicator, 'kind' | 'value' | 'threat'> {
  source_id: string
  /** One of EXCEPTION_RANKS, or 0. */
  exception: Generated<number>
  starts_at: Date | null
  expires_at: Date | null
  ports: number[] | null
  details: IndicatorDetails | null
  /** The version of its source that brought it, if that was an update. */
  added_in: string | null
}

interface AllowedEntriesTable {
  company_id: number
  id: Generated<string>
  position: Generated<number>
  kind: IndicatorKind
  value: string
  note: string
  created_by: string
  created_at: Date
}

/** A company has one from when it first has a customer manager. */
interface ProviderPoliciesTable {
  company_id: number
  shared: Generated<boolean>
  /** For its customers. The provider's own switch is apart from it. */
  autopilot: Generated<boolean>
  /** Rises with each change of the provider's allow-list. */
  allow_list_revision: Generated<number>
}

/** What a customer does not take from a provider: a source, an allowed entry, or else Autopilot. */
interface PolicyExceptionsTable {
  company_id: number
  id: Generated<number>
  provider_id: number
  source_id: string | null
  entry_id: string | null
  reason: string
  created_by: string
  created_at: Date
}

declare module '../../platform/database/tables.ts' {
  interface Tables {
    indicator_sources: IndicatorSourcesTable
    indicators: IndicatorsTable
    source_subscriptions: { company_id: number; source_id: string }
    allowed_entries: AllowedEntriesTable
    provider_policies: ProviderPoliciesTable
    policy_exceptions: PolicyExceptionsTable
    /** Triggers add a row when a company begins or ceases to inherit, whatever the cause. */
    inheritance_changes: { company_id: number; id: Generated<number>; provider_id: number }
    private_finding_checks: { company_id: number }
  }
}
