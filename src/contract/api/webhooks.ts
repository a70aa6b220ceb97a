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
import { ALERT_FORMATS } from '../rules/alert-formats.ts'
import { SEVERITIES } from '../rules/incidents.ts'
import { endpoint } from './endpoint.ts'
import { list, text, wholeNumber } from './shapes.ts'
import { MAX_GROUPS } from './technicians.ts'
import { companyReference } from './user.ts'

export const MAX_ROUTED_COMPANIES = 1000

/** With null, the customer raises no alert on this channel. */
const exceptionSeverity = nullable(enums(SEVERITIES))

/** Whose alerts a provider's channel carries. */
const routing = type({
  /** The provider's own. */
  own: boolean(),
  /** Those that join later too. */
  all_customers: boolean(),
  group_ids: array(integer()),
  company_ids: array(integer()),
  /** An exception comes before the rest. */
  exceptions: array(type({ company_id: integer(), lowest_severity: exceptionSeverity })),
})

const wantedRouting = type({
  own: optional(boolean()),
  all_customers: optional(boolean()),
  group_ids: optional(list(wholeNumber(1, 2 ** 31 - 1), MAX_GROUPS)),
  company_ids: optional(list(companyReference, MAX_ROUTED_COMPANIES)),
  exceptions: optional(
    list(
      type({ company_id: companyReference, lowest_severity: exceptionSeverity }),
      MAX_ROUTED_COMPANIES,
    ),
  ),
})

const result = type({
  at: string(),
  ok: boolean(),
  /** Null if no HTTP reply came. */
  status: nullable(integer()),
  error: nullable(string()),
})

const webhook = type({
  id: integer(),
  name: string(),
  /** The rest of the URL often holds a key, so it is never given back. For mail, the address. */
  origin: string(),
  format: enums(ALERT_FORMATS),
  enabled: boolean(),
  lowest_severity: enums(SEVERITIES),
  /** Whether it also hears of silent collectors and failing feeds. */
  health: boolean(),
  /** Null for the company's own alerts alone. */
  routing: nullable(routing),
  /** A mail address gets no alert until the code that was sent to it is entered. */
  awaits_code: boolean(),
  last_result: nullable(result),
  created_at: string(),
})

const withSecret = type({ ...webhook.schema, secret: string() })

const choices = {
  /** By default, the one that the URL asks for. */
  format: optional(enums(ALERT_FORMATS)),
  enabled: optional(boolean()),
  lowest_severity: optional(enums(SEVERITIES)),
  health: optional(boolean()),
  /** Only a customer manager may set it, or change a channel that has it. */
  routing: optional(nullable(wantedRouting)),
}

export type Webhook = Infer<typeof webhook>
export type Routing = Infer<typeof routing>
export type WantedRouting = Infer<typeof wantedRouting>
export type WebhookResult = Infer<typeof result>

export const listWebhooks = endpoint({
  method: 'GET',
  path: '/companies/:companyId/webhooks',
  reply: type({ webhooks: array(webhook) }),
})

/** Only this reply, and that of a rotation, carries the secret. */
export const createWebhook = endpoint({
  method: 'POST',
  path: '/companies/:companyId/webhooks',
  body: type({ webhook: type({ name: text(1000), url: text(2000), ...choices }) }),
  reply: withSecret,
})

export const updateWebhook = endpoint({
  method: 'PATCH',
  path: '/companies/:companyId/webhooks/:id',
  body: type({
    webhook: type({ name: optional(text(1000)), url: optional(text(2000)), ...choices }),
  }),
  reply: webhook,
})

export const deleteWebhook = endpoint({
  method: 'DELETE',
  path: '/companies/:companyId/webhooks/:id',
})

/** For a day, deliveries are signed with the previous secret as well. */
export const rotateWebhookSecret = endpoint({
  method: 'POST',
  path: '/companies/:companyId/webhooks/:id/secret',
  reply: withSecret,
})

/** Takes the code that was mailed to a channel's address. */
export const confirmWebhookAddress = endpoint({
  method: 'POST',
  path: '/companies/:companyId/webhooks/:id/confirmation',
  body: type({ code: text(100) }),
  reply: webhook,
})

/** Sends one test event now, or the code if it awaits one. How it went is in `last_result`. */
export const testWebhook = endpoint({
  method: 'POST',
  path: '/companies/:companyId/webhooks/:id/test',
  reply: webhook,
})
