import * as api from '../../../contract/api/technicians.ts'
import { msg } from '../../../contract/i18n/message.ts'
import { validateText } from '../../../contract/rules/validation.ts'
import { createSettingsForm, type SettingsForm } from '../../runtime/forms/settings-form.ts'
import { createLoader, type Loader } from '../../runtime/loader/loader.ts'
import type { Session } from '../../runtime/session/types.ts'
import { hasCustomers } from '../../runtime/session/user.ts'

/** Empty for someone who has no customers. */
export function createGroupList(session: Session): Loader<api.CustomerGroup[]> {
  return createLoader(session, {
    topics: ['company'],
    load: async ({ call }) =>
      hasCustomers(session.$user.get()) ? (await call(api.listCustomerGroups)).groups : [],
  })
}

export interface Groups extends Loader<api.CustomerGroup[]> {
  /** Renames the group with that id, or else makes one. */
  createNameForm(id?: number): SettingsForm<'name'>
  /** An empty `group_id` is no group. */
  createMoveForm(customer: number): SettingsForm<'group_id'>
  /** Rejects with an `ApiError`. */
  remove(id: number): Promise<void>
}

export function createGroups(session: Session): Groups {
  const list = createGroupList(session)
  const change = (request: Promise<unknown>): Promise<void> => request.then(list.reload)
  return {
    ...list,
    createNameForm: (id) =>
      createSettingsForm(session, {
        rules: { name: (name) => validateText(name, msg('Name'), { max: 100 }) },
        save: (body) =>
          change(
            id
              ? session.call(api.renameCustomerGroup, { params: { id }, body })
              : session.call(api.createCustomerGroup, { body }),
          ),
      }),
    remove: (id) => change(session.call(api.deleteCustomerGroup, { params: { id } })),
    createMoveForm: (customer) =>
      createSettingsForm(session, {
        rules: { group_id: null },
        save(values) {
          const body = { group_id: Number(values.group_id) || null }
          return change(session.call(api.setCustomerGroup, { params: { customer }, body }))
        },
      }),
  }
}
