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
import { list, wholeNumber } from './shapes.ts'

export const MAX_RECIPIENTS = 50

/** One of a provider's channels, as its customer may see it: without its name or destination. */
const providerRule = type({
  provider: string(),
  format: enums(ALERT_FORMATS),
  /** Null where an exception leaves this company out. */
  lowest_severity: nullable(enums(SEVERITIES)),
  health: boolean(),
  is_exception: boolean(),
})

const alertSettings = type({
  /** Ids of the company's users. With none, no alert is mailed. */
  recipients: array(integer()),
  lowest_severity: enums(SEVERITIES),
  /** Whether recipients also hear of silent collectors and failing feeds. */
  health: boolean(),
  provider_rules: array(providerRule),
  /** How many incidents are mailed in an hour at most. */
  hourly_cap: integer(),
  /** False where the operator has set no mail server. */
  sends_mail: boolean(),
})

export type ProviderRule = Infer<typeof providerRule>
export type AlertSettings = Infer<typeof alertSettings>

export const getAlertSettings = endpoint({
  method: 'GET',
  path: '/companies/:companyId/alerts',
  reply: alertSettings,
})

export const updateAlertSettings = endpoint({
  method: 'PUT',
  path: '/companies/:companyId/alerts',
  body: type({
    alerts: type({
      recipients: list(wholeNumber(1, 2 ** 31 - 1), MAX_RECIPIENTS),
      lowest_severity: enums(SEVERITIES),
      health: optional(boolean()),
    }),
  }),
  reply: alertSettings,
})
