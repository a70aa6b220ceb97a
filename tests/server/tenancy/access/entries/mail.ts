import { confirmAddress, resendConfirmation } from '../../../../../src/contract/api/confirmation.ts'
import {
  acceptInvitation,
  previewInvitation,
} from '../../../../../src/contract/api/invitation-entry.ts'
import {
  createInvitation,
  listInvitations,
  resendInvitation,
  revokeInvitation,
} from '../../../../../src/contract/api/invitations.ts'
import {
  previewPasswordReset,
  requestPasswordReset,
  resetPassword,
} from '../../../../../src/contract/api/recovery.ts'
import { WHO, type Entry } from '../entry.ts'

export const entries: Entry[] = [
  [requestPasswordReset, WHO.anyone],
  [previewPasswordReset, WHO.anyone],
  [resetPassword, WHO.anyone],
  [resendConfirmation, WHO.anyone],
  [confirmAddress, WHO.anyone],
  [previewInvitation, WHO.anyone],
  [acceptInvitation, WHO.anyone],
  [createInvitation, WHO.owners],
  [listInvitations, WHO.owners],
  [resendInvitation, WHO.owners],
  [revokeInvitation, WHO.owners],
]
