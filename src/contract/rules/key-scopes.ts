/** What an API key can be allowed to do. */
export const KEY_SCOPES = [
  'incidents:read',
  'incidents:write',
  'reports:read',
  'customers:read',
  'customers:write',
  'collectors:write',
] as const

export type KeyScope = (typeof KEY_SCOPES)[number]
