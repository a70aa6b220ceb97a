import { boolean, integer, nullable, optional, string, type, type Infer } from 'superstruct'
import { endpoint } from './endpoint.ts'
import { wholeNumber } from './shapes.ts'

/** What most Palo Alto firewalls take of each kind. A FortiGate takes more. */
export const BLOCK_LIST_LIMIT = 50_000

/** A pull whose list had more entries than its limit. */
const cut = type({ sent: integer(), left_out: integer() })

export type BlockListCut = Infer<typeof cut>

const autopilot = type({
  /** The company's own switch, or a provider's policy to which it has made no exception. */
  autopilot_status: boolean(),
  /** The name of the provider whose policy turns it on. */
  provider: optional(string()),
  /** Whether the plan has Autopilot. Nothing is blocked without it. */
  available: boolean(),
  /** Whether a gateway, an appliance or a firewall has been in touch that can do the blocking. */
  connected: boolean(),
  /** Null until a firewall's address has been made. */
  block_list: nullable(
    type({
      created_at: string(),
      last_pulled_at: nullable(string()),
      /** Each is null unless that list's last pull left entries out. */
      domains_cut: nullable(cut),
      addresses_cut: nullable(cut),
    }),
  ),
})

export type Autopilot = Infer<typeof autopilot>

export const getAutopilot = endpoint({
  method: 'GET',
  path: '/companies/:companyId/autopilot',
  reply: autopilot,
})

/** Turning it off against a provider's policy makes an exception, and turning it on removes that. */
export const setAutopilot = endpoint({
  method: 'PUT',
  path: '/companies/:companyId/autopilot',
  body: type({ autopilot_status: boolean() }),
  reply: autopilot,
})

/** Makes the secret addresses, in place of any earlier ones. They are shown only here. */
export const rotateBlockList = endpoint({
  method: 'POST',
  path: '/companies/:companyId/autopilot/block_list',
  reply: type({ domains_url: string(), addresses_url: string() }),
})

export const deleteBlockList = endpoint({
  method: 'DELETE',
  path: '/companies/:companyId/autopilot/block_list',
})

/** `file` is `domains.txt` or `addresses.txt`. The reply is plain text, one entry a line, the worst first. */
export const pullBlockList = endpoint({
  method: 'GET',
  path: '/block_lists/:secret/:file',
  query: type({ limit: optional(wholeNumber(1, 10_000_000)) }),
})
