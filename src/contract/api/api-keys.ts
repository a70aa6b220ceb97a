import { array, boolean, enums, integer, nullable, string, type, type Infer } from 'superstruct'
import { KEY_SCOPES } from '../rules/key-scopes.ts'
import { endpoint } from './endpoint.ts'
import { list, text } from './shapes.ts'

const apiKey = type({
  id: integer(),
  name: string(),
  scopes: array(enums(KEY_SCOPES)),
  last_characters: string(),
  /** A customer manager made it, so it also works at every customer. */
  reaches_customers: boolean(),
  created_by: string(),
  created_at: string(),
  /** To the minute. */
  last_used_at: nullable(string()),
})

export type ApiKey = Infer<typeof apiKey>

/** Those of the caller's own company, newest first. */
export const listApiKeys = endpoint({
  method: 'GET',
  path: '/api_keys',
  reply: type({ api_keys: array(apiKey) }),
})

/** The only reply that holds the key. */
export const createApiKey = endpoint({
  method: 'POST',
  path: '/api_keys',
  body: type({ name: text(1000), scopes: list(enums(KEY_SCOPES), 20) }),
  reply: type({ ...apiKey.schema, key: string() }),
})

export const revokeApiKey = endpoint({ method: 'DELETE', path: '/api_keys/:id' })
