import { array, integer, optional, string, type } from 'superstruct'
import { expect, test } from 'vitest'
import { ROUTES } from '../../../../server/src/app/server/features.ts'
import { toJsonSchema } from '../../../../server/src/app/openapi/json-schema.ts'
import { MAX_PAGE_SIZE } from '../../../../src/contract/api/paging.ts'
import { dictionary, list, paged, text } from '../../../../src/contract/api/shapes.ts'

/** Routes that read a file's bytes. Each limits them itself, and has a row in the limits test. */
const FILE_ROUTES = [
  'POST /appliance/batches',
  'POST /collectors/:collectorUuid/dns/packets',
  'POST /collectors/:collectorUuid/dns/queries',
  'POST /collectors/:collectorUuid/firewall/logs',
  'POST /collectors/:collectorUuid/proxy/logs',
  'POST /companies/:companyId/intel/preview',
  'POST /companies/:companyId/spambox/mails',
  'PUT /companies/:companyId/uploads/:uuid/content',
]

/** Replies that are nothing but a list and have no pages, with what keeps each short. */
const UNPAGED_LISTS = {
  'GET /companies/:companyId/report_periods': 'At most 13 weeks and 13 months',
  'GET /departures': 'At most 1,000 of each kind',
  'GET /companies/:companyId/allowed_origins': '100 origins',
  'PUT /companies/:companyId/allowed_origins': '100 origins',
  'GET /companies/:companyId/feeds': 'the catalogue and 50 feeds',
  'GET /companies/:companyId/machines/:machineUuid/destinations': '25 of each kind',
  'GET /companies/:companyId/supervision': 'the providers, whom only the operator approves',
  'GET /companies/:companyId/offboardings': 'the latest few',
  'GET /companies/:companyId/supervision/supervisors/:provider/offboarding': 'one item a kind',
  'GET /companies/:companyId/users/:id/offboarding': 'one item a kind',
  'GET /customers/:customer/offboarding': 'one item a kind',
  'GET /customer_groups': '200 groups',
  'GET /technicians': '10,000 people',
  'GET /api_keys': '100 keys',
  'GET /provider_applications': 'the first 200',
  'POST /passkeys': '10 codes',
  'POST /second_factor/backup_codes': '10 codes',
  'POST /second_factor/confirmation': '10 codes',
  'GET /companies/:companyId/webhooks': '10 webhooks',
  'POST /data-api/companies/:companyUuid/activity': '1,100 days',
}

const ENDPOINTS = ROUTES.map(({ endpoint }) => ({
  ...endpoint,
  name: `${endpoint.method} ${endpoint.path}`,
}))

/** The paths in a JSON schema that take a value of any size. */
function unbounded(schema, path: string): string[] {
  if (schema.anyOf) return schema.anyOf.flatMap((member) => unbounded(member, path))
  if (schema.properties) {
    const fields = Object.entries(schema.properties)
    return fields.flatMap(([name, field]) => unbounded(field, `${path}.${name}`))
  }
  if (schema.maxItems && schema.items) return unbounded(schema.items, `${path}[]`)
  if (schema.maxProperties) return unbounded(schema.additionalProperties, `${path}.*`)
  const hasBound = ['maxLength', 'maximum', 'enum', 'const', 'format'].some((key) => key in schema)
  return hasBound || ['boolean', 'null'].includes(schema.type) ? [] : [path]
}

const unboundedIn = (shape, path: string) => (shape ? unbounded(toJsonSchema(shape), path) : [])

function isBareList(schema) {
  const fields = Object.values<{ type?: string }>(schema.properties ?? {})
  return schema.type === 'array' || (fields.length > 0 && fields.every(isBareList))
}

function pageProblem({ query, body, reply }) {
  const schema = reply ? toJsonSchema(reply) : {}
  if (!schema.prefixItems) return isBareList(schema) ? 'no pages' : undefined
  const { page, items } = { ...query?.schema, ...body?.schema }
  const isBounded = page?.schema?.maximum && items?.schema?.maximum <= MAX_PAGE_SIZE
  return isBounded ? undefined : 'no greatest page size'
}

test('every text, number and list in a query or body has a greatest size', () => {
  const found = ENDPOINTS.flatMap(({ name, query, body }) => [
    ...unboundedIn(query, `${name} query`),
    ...unboundedIn(body, `${name} body`),
  ])
  expect(found).toEqual([])
})

test('every list is paged, at a bounded size, or is known to be short', () => {
  const found = ENDPOINTS.filter(pageProblem).map((each) => [each.name, pageProblem(each)])
  const known = Object.keys(UNPAGED_LISTS).map((name) => [name, 'no pages'])
  expect(found.sort()).toEqual(known.sort())
})

test('no route reads a file but those whose limit is tried', () => {
  const names = ENDPOINTS.filter(({ file }) => file).map(({ name }) => name)
  expect(names.sort()).toEqual(FILE_ROUTES)
})

test('the checks find what a careless route would have', () => {
  const body = type({
    fine: list(text(10), 10),
    ids: array(text(10)),
    names: list(optional(string()), 10),
    extra: dictionary(text(10)),
  })
  expect(unboundedIn(body, '')).toEqual(['.ids', '.names[]', '.extra'])
  const query = type({ page: integer(), items: integer() })
  expect(pageProblem({ query, body, reply: paged(string()) })).toBe('no greatest page size')
  expect(pageProblem({ query, body, reply: type({ all: array(string()) }) })).toBe('no pages')
})
