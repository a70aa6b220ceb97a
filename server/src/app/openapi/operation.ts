import { basename } from 'node:path'
import type { Shape } from '../../../../src/contract/api/endpoint.ts'
import { FORM_TYPE } from '../../platform/http/call.ts'
import { isIdParameter, MAX_ID } from '../../platform/http/input.ts'
import { successStatus, type Access, type Route } from '../../tenancy/access/route.ts'
import { accepts, fieldsOf, toJsonSchema, type JsonSchema } from './json-schema.ts'

/** An endpoint's export names its operation, and its file is its tag. */
const NAMES = new Map(
  Object.entries(
    import.meta.glob<Record<string, unknown>>('../../../../src/contract/api/*.ts', { eager: true }),
  ).flatMap(([path, exports]) =>
    Object.entries(exports).map(([name, value]) => [value, { name, tag: basename(path, '.ts') }]),
  ),
)

const CALLERS: Record<Access, string> = {
  public: 'Anyone.',
  key: 'The holder of an API key.',
  user: 'Any session that reaches the company.',
  self: 'A person, not an MSP session.',
  admin: 'An admin, a customer manager, an admin technician or an MSP session that may write.',
  adminInPerson: 'An admin, a customer manager or an admin technician, not an MSP session.',
  staff: 'An admin or a customer manager of the company itself.',
  owner: 'An admin of the company itself.',
  manager: 'A customer manager.',
  operator: 'The operator’s account.',
  technician: 'A customer manager or a technician.',
}

const FAILURE = { $ref: '#/components/responses/Failure' }

const NAMED_FAILURE = {
  description: 'A refusal',
  content: {
    'application/json': {
      schema: {
        type: 'object',
        required: ['name', 'detail'],
        properties: { name: { type: 'string' }, detail: { type: 'string' } },
      },
    },
  },
}

function asSentence(name: string): string {
  const words = name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)
  return words.charAt(0).toUpperCase() + words.slice(1)
}

function parameters({ endpoint }: Route): JsonSchema[] {
  const inPath = [...endpoint.path.matchAll(/:(\w+)/g)].map(([, name = '']) => ({
    name,
    in: 'path',
    required: true,
    schema: isIdParameter(name)
      ? { type: 'integer', minimum: 1, maximum: MAX_ID }
      : { type: 'string' },
  }))
  const inQuery = fieldsOf(endpoint.query).map(([name, field]) => ({
    name,
    in: 'query',
    required: !accepts(field, undefined),
    schema: toJsonSchema(field),
  }))
  return [...inPath, ...inQuery]
}

function requestBody({ endpoint, form }: Route): JsonSchema | undefined {
  if (endpoint.file) {
    const items = endpoint.records && toJsonSchema(endpoint.records as Shape<unknown>)
    const json = items && { 'application/json': { schema: { type: 'array', items } } }
    return { required: true, content: { ...json, 'application/octet-stream': {} } }
  }
  if (!endpoint.body) return undefined
  const media = { schema: toJsonSchema(endpoint.body) }
  const content = { ...(form && { [FORM_TYPE]: media }), 'application/json': media }
  return { required: !accepts(endpoint.body, undefined), content }
}

function replyContent({ endpoint: { reply, events, csv, media } }: Route): JsonSchema | undefined {
  if (media) return { [media]: {} }
  if (csv) return { 'text/csv': { schema: { type: 'string' } } }
  if (events) return { 'text/event-stream': { schema: toJsonSchema(events as Shape<unknown>) } }
  return reply && { 'application/json': { schema: toJsonSchema(reply) } }
}

function responses(route: Route): JsonSchema {
  const content = replyContent(route)
  const status = successStatus(route)
  const outcomes = { [status]: status < 300 ? 'Success' : 'Redirect', ...route.outcomes }
  const described = Object.entries(outcomes).map(([code, description]) => [
    code,
    { description, content },
  ])
  return { ...Object.fromEntries(described), default: route.compatible ? NAMED_FAILURE : FAILURE }
}

function security({ access, scope }: Route): JsonSchema[] {
  if (access === 'public') return []
  if (access === 'key') return [{ apiKey: [] }]
  return scope ? [{ session: [] }, { apiKey: [scope] }] : [{ session: [] }]
}

export function describeOperation(route: Route): JsonSchema {
  const { access, endpoint, scope } = route
  const named = NAMES.get(endpoint)
  if (!named) throw new Error(`${endpoint.path} is not exported from src/contract/api`)
  return {
    operationId: named.name,
    summary: asSentence(named.name),
    description: `Who may call: ${CALLERS[access]}${scope ? ` An API key needs the scope ${scope}.` : ''}`,
    tags: [named.tag],
    'x-access': access,
    security: security(route),
    parameters: parameters(route),
    requestBody: requestBody(route),
    responses: responses(route),
  }
}
