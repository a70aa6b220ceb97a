import {
  array,
  boolean,
  enums,
  integer,
  nullable,
  optional,
  string,
  type,
  type Infer,
} from 'superstruct'
import { INCIDENT_STATES, SEVERITIES } from '../rules/incidents.ts'
import { THREAT_TYPES } from '../rules/threats.ts'
import { endpoint } from './endpoint.ts'
import { pageFields } from './paging.ts'
import { instant, paged, text } from './shapes.ts'

export const MACHINE_LIMITS = { name: 100, owner: 100, note: 2000 }

/** Why a client seems to speak for many machines. */
export const SHARED_SIGNS = [
  /** Other machines send it their DNS queries. */
  'answers-dns',
  /** It asks what only a resolver asks, or asks many name servers. */
  'recursive-queries',
  /** It makes the connectivity checks of several operating systems. */
  'many-systems',
  /** It is the public address from which a network reaches the DNS gateway. */
  'public-address',
  'many-names',
  'many-users',
] as const

export type SharedSign = (typeof SHARED_SIGNS)[number]

const speaksForMany = type({
  kind: enums(['resolver', 'nat']),
  /** Empty if only a person says so. */
  signs: array(enums(SHARED_SIGNS)),
  /** The collector that would show the real machine: the resolver's query log, or the device's own log. */
  reveal_with: enums(['dns-queries', 'firewall-log']),
})

const machine = type({
  /** A uuid. */
  id: string(),
  site_id: string(),
  site_name: string(),
  sample: boolean(),
  /** `given_name`, else `log_name`. Where it is null, show the address. */
  name: nullable(string()),
  given_name: nullable(string()),
  log_name: nullable(string()),
  /** The latest. Null if its logs give only a name. */
  address: nullable(string()),
  mac: nullable(string()),
  owner: nullable(string()),
  note: nullable(string()),
  /** Of its traffic. Null if only a lease tells of it. */
  first_seen_at: nullable(string()),
  last_seen_at: nullable(string()),
  /** The highest among its open incidents. */
  severity: nullable(enums(SEVERITIES)),
  open_incidents: integer(),
  /** In its open incidents. */
  contacts: integer(),
  /** What a person said: it speaks for many, or it does not. Null leaves that to Sonde. */
  shared: nullable(boolean()),
  speaks_for_many: nullable(speaksForMany),
})

export type Machine = Infer<typeof machine>

const seen = type({ value: string(), first_at: string(), last_at: string() })

/** Each list holds at most 200, latest first. */
const machineDetail = type({
  ...machine.schema,
  /** Open ones first. The contacts and times are this machine's. */
  incidents: array(
    type({
      id: string(),
      adversary: string(),
      threat_type: enums(THREAT_TYPES),
      severity: enums(SEVERITIES),
      state: enums(INCIDENT_STATES),
      /** It is closed, and the allow-list covers it. */
      allowed: boolean(),
      contacts: integer(),
      first_at: string(),
      last_at: string(),
    }),
  ),
  /** One for each time that it held an address. */
  addresses: array(seen),
  names: array(seen),
  users: array(seen),
})

export type MachineDetail = Infer<typeof machineDetail>

const destination = type({
  destination: string(),
  events: integer(),
  first_at: string(),
  last_at: string(),
  /** How many of the company's machines contacted it, this one included. */
  machines: integer(),
})

export type MachineDestination = Infer<typeof destination>

/** By risk: severity, then open incidents, then contacts. */
export const listMachines = endpoint({
  method: 'GET',
  path: '/companies/:companyId/machines',
  query: type({
    ...pageFields,
    site_id: optional(text(36)),
    /** A part of a name, address, hardware address, owner or user, in any case; or a network. */
    search: optional(text(255)),
    /** Only those with an open incident. */
    incidents: optional(enums(['open'])),
    /** With `to`: only the affected endpoints of that range. */
    from: optional(instant()),
    to: optional(instant()),
    /** Ids, comma-separated. They narrow `incidents` and the range to findings with such a label. */
    labels: optional(text(4096)),
  }),
  reply: paged(machine),
})

export const getMachine = endpoint({
  method: 'GET',
  path: '/companies/:companyId/machines/:machineUuid',
  reply: machineDetail,
})

/** From the 30 days up to the machine's last event, 25 of each. */
export const getMachineDestinations = endpoint({
  method: 'GET',
  path: '/companies/:companyId/machines/:machineUuid/destinations',
  reply: type({
    /** Those that it began to contact most recently. */
    first_seen: array(destination),
    /** Those that at most two other machines contacted, rarest first. */
    rare: array(destination),
  }),
})

// Wider than the limits, so that a slip gets their own message.
const changes = type({
  name: optional(nullable(text(1000))),
  owner: optional(nullable(text(1000))),
  note: optional(nullable(text(20_000))),
  shared: optional(nullable(boolean())),
})

export type MachineChanges = Infer<typeof changes>

/** Fields that are left out stay as they are. Null or an empty text clears one. */
export const updateMachine = endpoint({
  method: 'PUT',
  path: '/companies/:companyId/machines/:machineUuid',
  body: type({ machine: changes }),
  reply: machineDetail,
})
