import type { Failure } from 'superstruct'
import { msg, type Message } from '../../../../src/contract/i18n/message.ts'
import type { Shape } from '../../../../src/contract/api/endpoint.ts'
import { notFound, Refusal } from './refusal.ts'

export const MAX_ID = 2_147_483_647

interface Described {
  type: string
  schema: unknown
}

type Bounds = Partial<Record<'maxLength' | 'maxItems' | 'minimum' | 'maximum', number>>

export function invalidValue(field: string): Message {
  return msg('{field} does not have a valid value', { field })
}

/** The field that a path leads to, through objects and lists. */
function fieldAt(shape: Described, path: (string | number)[]): Described | undefined {
  const [key, ...rest] = path
  if (key === undefined) return shape
  const members = shape.schema as Record<string, Described | undefined> | null
  const inner = members?.[shape.type === 'list' ? 'item' : key]
  return inner && fieldAt(inner, rest)
}

function outOfBounds(field: string, described: Described | undefined): Message {
  const { maxLength, maxItems, minimum, maximum } = (described?.schema ?? {}) as Bounds
  if (maxLength) return msg('{field} can have at most {max} characters', { field, max: maxLength })
  if (maxItems) return msg('{field} can have at most {max} items', { field, max: maxItems })
  if (minimum === undefined || maximum === undefined) return invalidValue(field)
  return msg('{field} must be from {minimum} to {maximum}', { field, minimum, maximum })
}

/** superstruct's own messages quote the value, which may be a password. */
function explain(shape: Described, { path, value, refinement }: Failure, field: string): Message {
  if (path.length === 0) return msg('The request must have a JSON object as its body')
  if (value === undefined) return msg('{field} is missing', { field })
  if (refinement === 'size') return outOfBounds(field, fieldAt(shape, path))
  return invalidValue(field)
}

export function checkInput(shape: Shape<unknown> | undefined, input: unknown): unknown {
  if (!shape) return undefined
  const [error, value] = shape.validate(input)
  if (!error) return value
  const field = error.path.join('.').slice(0, 200)
  const reason = explain(shape, error, field)
  throw new Refusal(400, 'bad_request', reason, { [field || 'base']: [reason] })
}

/** Gives a query value the type that its field expects; what does not fit is left to be refused. */
function coerce({ type, schema }: Described, value: unknown): unknown {
  if (type === 'list' || type === 'array') {
    const item = (type === 'list' ? (schema as { item: unknown }).item : schema) as Described
    return [value].flat().map((member) => coerce(item, member))
  }
  if (typeof value !== 'string') return value
  if (['integer', 'number'].includes(type) && /^-?\d+(\.\d+)?$/.test(value)) return Number(value)
  if (type === 'boolean' && ['true', 'false'].includes(value)) return value === 'true'
  return value
}

export function readQuery(shape: Shape<unknown> | undefined, query: unknown): unknown {
  const given = query as Record<string, unknown>
  const fields = Object.entries((shape?.schema ?? {}) as Record<string, Described>)
    .filter(([name]) => given[name] !== undefined)
    .map(([name, field]) => [name, coerce(field, given[name])])
  return checkInput(shape, Object.fromEntries(fields))
}

/** `:companyId` is none, since it may also be a uuid. */
export function isIdParameter(name: string): boolean {
  return name === 'id' || (name.endsWith('Id') && name !== 'companyId')
}

function readParameter(name: string, text: string): string | number {
  if (text.includes('\0')) throw notFound()
  if (!isIdParameter(name)) return text
  if (!/^[1-9]\d*$/.test(text) || Number(text) > MAX_ID) throw notFound()
  return Number(text)
}

export function readParams(params: unknown): Record<string, string | number> {
  const entries = Object.entries(params as Record<string, string>)
  return Object.fromEntries(entries.map(([name, text]) => [name, readParameter(name, text)]))
}
