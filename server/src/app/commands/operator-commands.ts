import type { OperatorCommand } from '../operator/command.ts'

/** Those that a running server can carry out. */
export const OPERATOR_COMMANDS: Record<string, () => Promise<{ command: OperatorCommand }>> = {
  backup: () => import('./backup.ts'),
  companies: () => import('./companies.ts'),
  detect: () => import('./detect.ts'),
  'follow-subscription': () => import('./follow-subscription.ts'),
  'invite-admin': () => import('./invite-admin.ts'),
  'make-manager': () => import('./make-manager.ts'),
  'make-operator': () => import('./make-operator.ts'),
  'prove-address': () => import('./prove-address.ts'),
  'reset-password': () => import('./reset-password.ts'),
  'reset-second-factor': () => import('./reset-second-factor.ts'),
  'set-tier': () => import('./set-tier.ts'),
  subscriptions: () => import('./subscriptions.ts'),
  'upgrade-requests': () => import('./upgrade-requests.ts'),
  'verify-domain': () => import('./verify-domain.ts'),
  'waiting-addresses': () => import('./waiting-addresses.ts'),
}
