import * as api from '../../contract/api/departures.ts'
import { msg, type Message } from '../../contract/i18n/message.ts'
import { createForm, type Form } from '../runtime/forms/form.ts'
import { createLoader, type Loader } from '../runtime/loader/loader.ts'
import type { Session } from '../runtime/session/types.ts'

/** Each action rejects with an `ApiError`. */
export interface DepartureControl extends Loader<api.CompanyDeparture> {
  createDeletionForm(): Form<'name'>
  cancelDeletion(): Promise<void>
  approve(handoverId: number): Promise<void>
  refuse(handoverId: number): Promise<void>
}

/** The server compares it with the name that the company has now. */
export const deletionRules = {
  name: (name: string): Message | undefined =>
    name.trim() ? undefined : msg('Type the company’s name to confirm'),
}

/** Gives the address of a zip, which works once. */
export async function requestExport(session: Session, companyId: number): Promise<string> {
  return (await session.call(api.createCompanyExport, { params: { companyId } })).url
}

export function createDeparture(session: Session): DepartureControl {
  const loader = createLoader(session, {
    topics: ['company'],
    load: ({ call }) => call(api.getCompanyDeparture),
  })
  async function change(sent: Promise<unknown>): Promise<void> {
    await sent
    loader.reload()
  }
  return {
    ...loader,
    createDeletionForm: () =>
      createForm(session, deletionRules, ({ name }) =>
        change(session.call(api.scheduleCompanyDeletion, { body: { name } })),
      ),
    cancelDeletion: () => change(session.call(api.cancelCompanyDeletion)),
    approve: (id) => change(session.call(api.approveHandover, { params: { id } })),
    refuse: (id) => change(session.call(api.refuseHandover, { params: { id } })),
  }
}
