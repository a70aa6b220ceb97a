import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { ROUTES } from '../../../../server/src/app/server/features.ts'
import { isIdParameter, MAX_ID } from '../../../../server/src/platform/http/input.ts'
import { setOperator } from '../../../../server/src/tenancy/operator/account.ts'
import { API_PREFIX } from '../../../../src/contract/api/endpoint.ts'
import { KEY_SCOPES } from '../../../../src/contract/rules/key-scopes.ts'
import { createCast } from '../../../support/callers.ts'
import { startServer, type TestServer } from '../../../support/server.ts'
import { KINDS, type Entry, type Kind } from './entry.ts'

const NO_SUCH_UUID = '00000000-0000-4000-8000-000000000000'
const ENTRIES = Object.values(
  import.meta.glob<Entry[]>('./entries/*.ts', { eager: true, import: 'entries' }),
).flat()

const nameOf = ({ method, path }: Entry[0]) => `${method} ${path}`

let server: TestServer
beforeAll(async () => void (server = await startServer()))
afterAll(() => server.stop())

async function createWorld() {
  const { company, person, supervise, session, group, technician, key } = createCast(server)
  const [target, other, provider] = [await company(), await company(), await company()]
  const [ownGroup, otherGroup] = [await group(provider), await group(provider)]
  await supervise(provider, target, ownGroup)
  // Supervising some other company must not be enough.
  await supervise(other, provider)
  const manager = await person(provider, 'customer_manager')
  const member = async (home, role) => session(await person(home, role), target)
  const visitor = async (...roles) => session(await technician(provider, roles), target)
  const callers: Record<Kind, () => Promise<{ token?: string; userId: number }>> = {
    nobody: async () => ({ userId: manager.id }),
    user: () => member(target, 'user'),
    admin: () => member(target, 'admin'),
    'another company’s admin': () => member(provider, 'admin'),
    'a manager without supervision': () => member(other, 'customer_manager'),
    'a supervising manager': () => session(manager, target),
    'a manager of the company itself': () => member(target, 'customer_manager'),
    'a read-only MSP session': () => session(manager, target, { readOnly: true }),
    'a writing MSP session': () => session(manager, target, { readOnly: false }),
    'a read-only MSP session for all customers': () =>
      session(manager, provider, { readOnly: true }),
    'a writing MSP session for all customers': () =>
      session(manager, provider, { readOnly: false }),
    'an admin technician': () => visitor({ group_id: ownGroup.id, role: 'admin' }),
    'a responder': () => visitor({ group_id: null, role: 'responder' }),
    'a read-only technician': () =>
      visitor({ group_id: null, role: 'admin' }, { group_id: ownGroup.id, role: 'read_only' }),
    'a technician of another group': () => visitor({ group_id: otherGroup.id, role: 'admin' }),
    async 'the operator'() {
      const user = await person(other, 'admin')
      await setOperator(server.services.db, user)
      return session(user, target)
    },
  }
  /** Each key is made by that kind of caller, and can do no more than they can. */
  const makers = {
    admin: () => person(target, 'admin'),
    'another company’s admin': () => person(provider, 'admin'),
    'a manager without supervision': () => person(other, 'customer_manager'),
    'a supervising manager': async () => manager,
  }
  return { target, callers, makers, key }
}

/** Routes share a world and its sessions, until one of them may have changed it. */
async function createSharedWorld() {
  const world = await createWorld()
  for (const makers of [world.callers, world.makers]) {
    for (const [kind, make] of Object.entries(makers)) {
      let made
      makers[kind] = () => (made ??= make())
    }
  }
  return world
}
let shared: ReturnType<typeof createWorld> | undefined

let sent = 0

async function send([endpoint, , options = {}]: Entry, target, { token, userId }) {
  // Either parameter takes an id or a uuid, so each is given both in turn.
  const named = ++sent % 2 ? target.id : target.uuid
  const params = { companyId: named, companyUuid: named, ...options.params }
  const path = endpoint.path.replace(/:(\w+)/g, (_, name) => {
    const value = params[name] ?? (isIdParameter(name) ? MAX_ID : NO_SUCH_UUID)
    return String(value === 'self' ? userId : value)
  })
  const response = await fetch(server.url + API_PREFIX + path, {
    method: endpoint.method,
    headers: {
      'content-type': 'application/json',
      ...(token && { authorization: `Bearer ${token}` }),
    },
    body: JSON.stringify(options.body),
    redirect: 'manual',
  })
  await response.arrayBuffer()
  const { status } = response
  if (endpoint.method !== 'GET' && status < 400) shared = undefined
  return [401, 403, 429].includes(status) || status >= 500 ? status : 'let in'
}

test('every route has an entry, and every entry a route', () => {
  const listed = new Set(ENTRIES.map(([endpoint]) => nameOf(endpoint)))
  expect([...listed].sort()).toEqual(ROUTES.map(({ endpoint }) => nameOf(endpoint)).sort())
})

test.each(ENTRIES.map((entry) => [nameOf(entry[0]), entry] as const))(
  '%s lets in only those listed',
  async (_name, entry) => {
    const [, allowed, options] = entry
    if (options?.skipsHandler) {
      const route = ROUTES.find(({ endpoint }) => endpoint === entry[0])!
      const handle = vi.spyOn(route, 'handle').mockReturnValue({})
      onTestFinished(() => handle.mockRestore())
    }
    const { target, callers, makers, key } = await (shared ??= createSharedWorld())
    const [outcomes, expected] = [{}, {}]
    const scope = options?.scope
    const isOpen = allowed.includes('nobody')
    for (const [kind, make] of Object.entries(makers)) {
      if (!scope && kind !== 'a supervising manager') continue
      const maker = await make()
      const others = KEY_SCOPES.filter((other) => other !== scope)
      for (const scopes of scope ? [[scope], others] : [others]) {
        const name = `a key of ${kind} with ${scopes}`
        outcomes[name] = await send(entry, target, {
          token: await key(maker, scopes),
          userId: maker.id,
        })
        const mayCall = isOpen || (scopes.includes(scope) && allowed.includes(kind))
        expected[name] = mayCall ? 'let in' : allowed.length === 0 ? 401 : 403
      }
    }
    for (const kind of KINDS) {
      outcomes[kind] = await send(entry, target, { token: undefined, ...(await callers[kind]()) })
      const refusal = kind === 'nobody' || allowed.length === 0 ? 401 : 403
      expected[kind] = allowed.includes(kind) ? 'let in' : refusal
    }
    expect(outcomes).toEqual(expected)
  },
)

test('no route fails on a uuid that is none', async () => {
  const { target, callers } = await createWorld()
  const failing: string[] = []
  for (const [endpoint, allowed, options] of ENTRIES) {
    const names = endpoint.path.match(/(?<=:)(?!company)\w*uuid/gi)
    if (!names || allowed.length === 0) continue
    const params = { ...options?.params, ...Object.fromEntries(names.map((name) => [name, 'x'])) }
    const entry: Entry = [endpoint, allowed, { ...options, params }]
    const caller = { token: undefined, ...(await callers[allowed[0]]()) }
    if ((await send(entry, target, caller)) === 500) failing.push(nameOf(endpoint))
  }
  expect(failing).toEqual([])
})
