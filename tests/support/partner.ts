import { createPartnerKey } from '../../src/contract/api/customers.ts'
import { createMspToken, createPartnerCompany } from '../../src/contract/api/partner.ts'
import { signInWithToken } from '../../src/contract/api/token-entry.ts'
import { updateUser } from '../../src/contract/api/user.ts'
import { createAccount, createCaller } from './api.ts'
import { operate } from './operator.ts'
import type { Product } from './product.ts'
import type { TestServer } from './server.ts'

interface TokenOptions {
  technician?: string
  read_only?: boolean
}

/** A signed-in customer manager, with their company's partner API key. */
export async function createPartner(server: TestServer | Product, name = 'Test Provider') {
  const { url } = server
  const manager = await createAccount(url, { name: 'Test Manager', company_name: name })
  await operate(server, 'make-manager', manager.email, '--force')
  const pastTutorial = { user: { show_tutorial: false } }
  await manager.call(updateUser, { params: { id: manager.user.id }, body: pastTutorial })
  const { key } = await manager.call(createPartnerKey)
  const api = createCaller(url, key)

  function mint({ uuid }: { uuid: string }, options?: TokenOptions) {
    const body = { technician: 'Test Technician', ...options }
    return api.call(createMspToken, { params: { customer: uuid }, body })
  }

  return {
    manager,
    key,
    /** Calls with the key. */
    api,
    addCompany: (name = 'Test Customer', external_id?: string) =>
      api.call(createPartnerCompany, { body: { company: { name, external_id } } }),
    /** Gives an `msp_auth_token` and the portal's `url` for it. */
    mint,
    /** Calls as a technician who has entered the company. */
    async enter(company: { id: number; uuid: string }, options?: TokenOptions) {
      const { msp_auth_token } = await mint(company, options)
      const reply = await createCaller(url).call(signInWithToken, { body: { msp_auth_token } })
      const [token, user] = [reply.token!, reply.user!]
      return { token, user, ...createCaller(url, token, company) }
    },
  }
}

export type Partner = Awaited<ReturnType<typeof createPartner>>
