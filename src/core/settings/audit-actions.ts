import { msg, type Message } from '../i18n/message.ts'

const ACTIONS: Record<string, Message> = {
  signed_in: msg('Signed in'),
  password_refused: msg('Sign-in refused: wrong password'),
  session_ended: msg('Session ended'),
  other_sessions_ended: msg('Other sessions ended'),
  password_changed: msg('Password changed'),
  password_reset: msg('Password reset'),
  user_updated: msg('Profile changed'),
  role_changed: msg('Role changed'),
  user_removed: msg('User removed'),
  email_confirmed: msg('Email confirmed'),
  invitation_sent: msg('Invitation sent'),
  invitation_resent: msg('Invitation sent again'),
  invitation_revoked: msg('Invitation revoked'),
  invitation_accepted: msg('Invitation accepted'),

  second_factor_enabled: msg('Second factor turned on'),
  second_factor_disabled: msg('Second factor turned off'),
  second_factor_refused: msg('Second-factor code refused'),
  second_factor_reset: msg('Second factor reset'),
  backup_code_used: msg('Backup code used'),
  backup_codes_replaced: msg('Backup codes replaced'),

  indicator_added: msg('Indicator added'),
  indicator_removed: msg('Indicator removed'),
  allow_list_added: msg('Added to the allow-list'),
  allow_list_removed: msg('Removed from the allow-list'),

  company_updated: msg('Company details changed'),
  collector_key_rotated: msg('Collector API key rotated'),
  appliance_key_rotated: msg('Appliance key rotated'),
  collector_deleted: msg('Collector deleted'),
  origins_changed: msg('Allowed origins changed'),
  gateway_address_proven: msg('Gateway address proven'),
  label_created: msg('Label created'),
  label_updated: msg('Label changed'),
  label_deleted: msg('Label deleted'),
  spambox_mail_deleted: msg('Spambox mail deleted'),
  spambox_address_rotated: msg('Spambox address changed'),
  tier_changed: msg('Plan changed'),
  upgrade_requested: msg('Upgrade requested'),
  upgrade_request_withdrawn: msg('Upgrade request withdrawn'),
  subscription_linked: msg('Marketplace subscription linked'),

  sso_domain_added: msg('Mail domain added'),
  sso_domain_removed: msg('Mail domain removed'),
  sso_domain_verified: msg('Mail domain verified'),
  sso_provider_saved: msg('Identity provider saved'),
  sso_provider_removed: msg('Identity provider removed'),
  sso_required: msg('Single sign-on made required'),
  sso_made_optional: msg('Single sign-on made optional'),

  customer_added: msg('Customer added'),
  msp_token_created: msg('Technician’s access granted'),
  partner_key_created: msg('Partner API key created'),
  partner_key_rotated: msg('Partner API key rotated'),
  partner_key_revoked: msg('Partner API key revoked'),
  supervision_requested: msg('Supervision requested'),
  supervision_request_withdrawn: msg('Supervision request withdrawn'),
  supervision_accepted: msg('Supervision accepted'),
  supervision_declined: msg('Supervision declined'),
  supervision_ended: msg('Supervision ended'),
}

/** An action that a newer server records is shown by its name. */
export function describeAction(action: string): Message | string {
  return ACTIONS[action] ?? action.replaceAll('_', ' ')
}
