import { createForm, type Form } from '../../runtime/forms/form.ts'
import { createLoader, type Loader } from '../../runtime/loader/loader.ts'
import { createPagedList, type PagedList } from '../../runtime/loader/paged-list.ts'
import { customerRules } from '../../../contract/rules/validation-customer.ts'
import { validateEmail } from '../../../contract/rules/validation.ts'
import type { Session } from '../../runtime/session/types.ts'
import { stopImpersonating } from '../../runtime/session/user-updates.ts'
import {
  addCustomer,
  inviteFirstAdmin,
  listSentRequests,
  releaseCustomer,
  requestSupervision,
  withdrawRequest,
  type SentRequest,
} from '../../../contract/api/customers.ts'
import {
  acceptHandover,
  cancelCustomerDeletion,
  cancelHandover,
  listDepartures,
  offerHandover,
  scheduleCustomerDeletion,
  type Departures,
} from '../../../contract/api/departures.ts'
import { deletionRules } from '../../settings/departure.ts'
import { createInvitationLinks, type InvitationLinks } from '../../settings/invitation-link.ts'
import { createCustomerDirectory, type CustomerDirectory } from './directory.ts'

export interface Customers extends CustomerDirectory {
  requests: PagedList<SentRequest>
  departures: Loader<Departures>
  links: InvitationLinks
  createAddForm(): Form<keyof typeof customerRules>
  createRequestForm(): Form<'email'>
  createInvitationForm(companyId: number): Form<'email'>
  createHandoverForm(companyId: number): Form<'email'>
  createDeletionForm(companyId: number): Form<'name'>
  /** Rejects with an `ApiError`. */
  acceptHandover(handoverId: number): Promise<void>
  /** Rejects with an `ApiError`. */
  cancelHandover(handoverId: number): Promise<void>
  /** Rejects with an `ApiError`. */
  cancelDeletion(companyId: number): Promise<void>
  /** Rejects with an `ApiError`. */
  release(companyId: number): Promise<void>
  /** Rejects with an `ApiError`. */
  withdraw(requestId: number): Promise<void>
}

const CUSTOMERS_PER_PAGE = 20
const REQUESTS_PER_PAGE = 5

export function createCustomers(session: Session): Customers {
  const directory = createCustomerDirectory(session, CUSTOMERS_PER_PAGE)
  const requests = createPagedList(session, {
    pageSize: REQUESTS_PER_PAGE,
    topics: ['company'],
    load: ({ call }, query) => call(listSentRequests, { query }),
  })

  const departures = createLoader(session, {
    topics: ['company'],
    load: ({ call }) => call(listDepartures),
  })

  const links = createInvitationLinks()

  async function depart(sent: Promise<unknown>): Promise<void> {
    await sent
    departures.reload()
  }

  function showChange(): void {
    departures.reload()
    directory.list.reload()
    // The user's `supervised_customers` has changed too.
    void session.check()
  }

  return {
    ...directory,
    requests,
    departures,
    links,
    createAddForm: () =>
      createForm(session, customerRules, async ({ name, external_id, admin_email }) => {
        const body = { customer: { name, external_id, admin_email } }
        links.offer(admin_email, await session.call(addCustomer, { body }))
        showChange()
      }),
    createRequestForm: () =>
      createForm(session, { email: validateEmail }, async ({ email }) => {
        await session.call(requestSupervision, { body: { email } })
        requests.setPage(1)
        requests.reload()
      }),
    createInvitationForm: (id) =>
      createForm(session, { email: validateEmail }, async ({ email }) => {
        const params = { customer: id }
        links.offer(email, await session.call(inviteFirstAdmin, { params, body: { email } }))
        directory.list.reload()
      }),
    createHandoverForm: (customer) =>
      createForm(session, { email: validateEmail }, ({ email }) =>
        depart(session.call(offerHandover, { params: { customer }, body: { email } })),
      ),
    createDeletionForm: (customer) =>
      createForm(session, deletionRules, ({ name }) =>
        depart(session.call(scheduleCustomerDeletion, { params: { customer }, body: { name } })),
      ),
    async acceptHandover(id) {
      await session.call(acceptHandover, { params: { id } })
      showChange()
    },
    cancelHandover: (id) => depart(session.call(cancelHandover, { params: { id } })),
    cancelDeletion: (customer) =>
      depart(session.call(cancelCustomerDeletion, { params: { customer } })),
    async release(id) {
      await session.call(releaseCustomer, { params: { customer: id } })
      if (session.$user.get()?.impersonated_company?.id === id) stopImpersonating(session)
      showChange()
    },
    async withdraw(id) {
      await session.call(withdrawRequest, { params: { id } })
      requests.reload()
    },
  }
}
