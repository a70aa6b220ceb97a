import { array, boolean, integer, nullable, string, type, type Infer } from 'superstruct'
import { endpoint } from './endpoint.ts'
import { instant, text } from './shapes.ts'

const password = text(1000)
const code = text(100)

/** The password, and a code from the authenticator or a backup code. */
const proof = type({ password, otp_attempt: code })

/** Sent once: the server keeps only their hashes. */
const backupCodes = type({ backup_codes: array(string()) })

const passkey = type({
  id: integer(),
  name: string(),
  /** The only one whose pages it signs in on. */
  origin: string(),
  /** False while that origin is not allowed. */
  usable: boolean(),
  created_at: instant(),
  last_used_at: nullable(instant()),
})

export type Passkey = Infer<typeof passkey>

const status = type({
  /** The person has an authenticator app. */
  enabled: boolean(),
  passkeys: array(passkey),
  /** By their company. */
  required: boolean(),
  backup_codes_left: integer(),
  /** Without one the person signs in through an identity provider, and cannot enrol. */
  has_password: boolean(),
})

export type SecondFactorStatus = Infer<typeof status>

/** `key` is the secret in base 32, and `uri` the `otpauth:` address for a QR code. */
const enrolment = type({ key: string(), uri: string() })

export type Enrolment = Infer<typeof enrolment>

export const getSecondFactor = endpoint({ method: 'GET', path: '/second_factor', reply: status })

/** Replaces any unconfirmed key. Signing in does not change until it is confirmed. */
export const beginEnrolment = endpoint({
  method: 'POST',
  path: '/second_factor/enrolment',
  body: type({ password }),
  reply: enrolment,
})

/** Turns the second factor on, and ends the person's other sessions. */
export const confirmEnrolment = endpoint({
  method: 'POST',
  path: '/second_factor/confirmation',
  body: type({ otp_attempt: code }),
  reply: backupCodes,
})

/** `otp_attempt` is ignored for someone who has only passkeys. */
export const replaceBackupCodes = endpoint({
  method: 'POST',
  path: '/second_factor/backup_codes',
  body: proof,
  reply: backupCodes,
})

export const turnOffSecondFactor = endpoint({
  method: 'POST',
  path: '/second_factor/removal',
  body: proof,
})

const requirement = type({
  required: boolean(),
  /** How many people can sign in with a password and have no second factor. */
  not_enrolled: integer(),
})

export type Requirement = Infer<typeof requirement>

export const getRequirement = endpoint({
  method: 'GET',
  path: '/companies/:companyId/second_factor',
  reply: requirement,
})

/** Requiring it ends the sessions of those who are not enrolled, but for the caller's. */
export const setRequirement = endpoint({
  method: 'PATCH',
  path: '/companies/:companyId/second_factor',
  body: type({ required: boolean() }),
  reply: requirement,
})

/** The end of an enrolment during sign-in. Sign in again with `ticket` as the `otp_attempt`. */
export const enrolled = type({ backup_codes: array(string()), ticket: string() })

export type Enrolled = Infer<typeof enrolled>

/** For someone whose sign-in was answered with an `enrolment_token`. */
export const beginFirstEnrolment = endpoint({
  method: 'POST',
  path: '/users/enrolment/authenticator',
  body: type({ enrolment_token: text(100) }),
  reply: enrolment,
})

export const confirmFirstEnrolment = endpoint({
  method: 'POST',
  path: '/users/enrolment/authenticator/confirmation',
  body: type({ enrolment_token: text(100), otp_attempt: code }),
  reply: enrolled,
})
