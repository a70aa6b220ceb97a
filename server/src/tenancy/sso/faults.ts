import { msg } from '../../../../src/contract/i18n/message.ts'

/**
 * Why a response was refused. The person gets only `status`, as `so`, and the company's admin gets
 * the reason. No reason quotes the response, which anyone can have written.
 */
export const FAULTS = {
  signature: {
    status: 401,
    reason: msg('The response was not signed with the saved certificate, or was altered'),
  },
  expired: {
    status: 401,
    reason: msg('The assertion had expired or was not valid yet. Check both servers’ clocks'),
  },
  request: { status: 401, reason: msg('The response did not answer a sign-in that was under way') },
  denied: { status: 401, reason: msg('The identity provider turned the person away') },
  unreadable: { status: 401, reason: msg('The response was not a SAML 2.0 assertion') },
  account: {
    status: 401,
    reason: msg('The address was not that of a user of this company in a verified domain'),
  },
  issuer: { status: 409, reason: msg('The assertion’s issuer was not the saved entity ID') },
  audience: {
    status: 409,
    reason: msg('The assertion was meant for another entity ID or reply URL'),
  },
  encrypted: {
    status: 409,
    reason: msg('The assertion was encrypted. Turn encryption off at the identity provider'),
  },
  email: {
    status: 409,
    reason: msg('The assertion had no email address, as its name ID or as an attribute'),
  },
  unreachable: {
    status: 409,
    reason: msg('The identity provider could not be reached, or its address is not allowed'),
  },
  client: {
    status: 409,
    reason: msg('The client ID or secret was not accepted. The secret may have expired'),
  },
  token: {
    status: 401,
    reason: msg(
      'The code or the ID token was not valid. Check the issuer and both servers’ clocks',
    ),
  },
  claim: { status: 409, reason: msg('The identity provider sent no email claim') },
  unverified: {
    status: 401,
    reason: msg('The identity provider did not vouch for the person’s email address'),
  },
} as const

export type Fault = keyof typeof FAULTS
