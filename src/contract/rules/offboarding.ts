import { msg, type Message } from '../i18n/message.ts'

/** What stops, or is replaced, when whoever set it up or saw it loses their access. */
const ENDED_KINDS = [
  'webhook',
  'webhook_secret',
  'provider_channel',
  'block_list',
  'collector_key',
  'partner_key',
  'api_key',
  'provider_key',
  'spambox_address',
  'appliance_code',
  'roaming_secret',
  'feed',
  'origin',
  'invitation',
  'technician_invitation',
  'identity_provider',
  'alerts',
  'last_alerts',
  'report_recipient',
  'default_report_recipient',
  'handover',
  'deletion',
  'customer_deletion',
] as const

/** What goes on, because it is most likely the company's own, but needs an admin's look. */
const REVIEWED_KINDS = ['webhook_url', 'appliance', 'feed_key'] as const

export const OFFBOARDING_KINDS = [...ENDED_KINDS, ...REVIEWED_KINDS] as const

export type OffboardingKind = (typeof OFFBOARDING_KINDS)[number]

/** What only a customer manager may hold in their own company. */
export const MANAGERS_KINDS: OffboardingKind[] = [
  'partner_key',
  'provider_key',
  'provider_channel',
  'technician_invitation',
  'default_report_recipient',
  'handover',
  'customer_deletion',
]

interface Wording {
  /** Reads the same before and afterwards. */
  effect: Message
  step: Message
}

const apiKeys = (names: string): Wording => ({
  effect: msg('API keys that they made are revoked: {names}.', { names }),
  step: msg('Make new keys for the programs that used them.'),
})

const invitations = (names: string): Wording => ({
  effect: msg('Invitations that they sent are revoked: {names}.', { names }),
  step: msg('Invite again those who should join.'),
})

const deletions = (names: string): Wording => ({
  effect: msg('Deletions that they asked for are cancelled: {names}.', { names }),
  step: msg('Ask again for those that should go ahead.'),
})

const WORDINGS: Record<OffboardingKind, (names: string) => Wording> = {
  webhook: (names) => ({
    effect: msg('Webhooks that they set up are deleted: {names}.', { names }),
    step: msg('Add again those that you still need.'),
  }),
  webhook_secret: (names) => ({
    effect: msg('Webhook secrets that they saw are replaced: {names}.', { names }),
    step: msg(
      'Rotate each secret and give it to its receiver, which cannot verify events until then.',
    ),
  }),
  provider_channel: (names) => ({
    effect: msg('Channels that they set up get no more alerts of customers: {names}.', { names }),
    step: msg('Have a customer manager check each destination and choose its customers again.'),
  }),
  block_list: () => ({
    effect: msg('The firewall block list address stops working.'),
    step: msg('Make a new one and enter it in your firewalls, which get no updates until then.'),
  }),
  collector_key: () => ({
    effect: msg('The collector API key is replaced.'),
    step: msg('Give the new key to your custom collectors, whose events are refused until then.'),
  }),
  partner_key: () => ({
    effect: msg('The partner API key is revoked, and technicians are signed out.'),
    step: msg('Have a customer manager create a new key for your console.'),
  }),
  api_key: apiKeys,
  provider_key: apiKeys,
  spambox_address: () => ({
    effect: msg('The Spambox address is replaced.'),
    step: msg('Forward mail to the new address from now on.'),
  }),
  appliance_code: (names) => ({
    effect: msg('Unused activation codes are replaced: {names}.', { names }),
    step: msg('Get the new codes on the collectors page.'),
  }),
  roaming_secret: (names) => ({
    effect: msg('Secrets of roaming devices that they saw are replaced: {names}.', { names }),
    step: msg('Set each device up again from its gateway. It cannot look up names until then.'),
  }),
  feed: (names) => ({
    effect: msg('Feeds that they set up are no longer updated: {names}.', { names }),
    step: msg('Enter the URL of each again, or remove it with its indicators.'),
  }),
  origin: (names) => ({
    effect: msg('Origins that they allowed are removed: {names}.', { names }),
    step: msg('Allow again those that are your company’s.'),
  }),
  invitation: invitations,
  technician_invitation: invitations,
  alerts: () => ({
    effect: msg('Mail alerts to them stop.'),
    step: msg('Check that someone else receives the alerts.'),
  }),
  report_recipient: (names) => ({
    effect: msg('Reports no longer go to outside addresses that they added: {names}.', { names }),
    step: msg('Add again those who should receive them.'),
  }),
  default_report_recipient: (names) => ({
    effect: msg('Customers’ reports no longer go to these addresses: {names}.', { names }),
    step: msg('Add again those who should receive them.'),
  }),
  handover: (names) => ({
    effect: msg('Handovers that they offered are cancelled: {names}.', { names }),
    step: msg('Offer again those that should go ahead.'),
  }),
  deletion: deletions,
  customer_deletion: deletions,
  last_alerts: () => ({
    effect: msg('They are the last recipient of mail alerts, so nobody is mailed about incidents.'),
    step: msg('Choose another recipient under Intelligence, Alerts.'),
  }),
  webhook_url: (names) => ({
    effect: msg('Webhooks that they may have changed go on: {names}.', { names }),
    step: msg('Enter the URL of each again, to be sure where it leads.'),
  }),
  appliance: (names) => ({
    effect: msg('Appliances activated with a code that they saw go on: {names}.', { names }),
    step: msg('Rotate the key of any that does not run on a machine of yours.'),
  }),
  feed_key: (names) => ({
    effect: msg('Feeds go on using a key that they entered: {names}.', { names }),
    step: msg('If the key is theirs, enter one of your own.'),
  }),
  identity_provider: (names) => ({
    effect: msg('Single sign-on through the provider that they saved stops: {names}.', { names }),
    step: msg(
      'Sign in with a password, or reset it by mail. If your company controls this provider, save it again.',
    ),
  }),
}

const MOST_NAMES = 20

export function describeOffboarding(item: { kind: OffboardingKind; names: string[] }): Wording {
  const shown = item.names.slice(0, MOST_NAMES).join(', ')
  const more = item.names.length - MOST_NAMES
  return WORDINGS[item.kind](more > 0 ? `${shown} (+${more})` : shown)
}
