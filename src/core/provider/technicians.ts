import { inviteFirstAdmin } from '../../contract/api/customers.ts'
import * as api from '../../contract/api/technicians.ts'
import { msg, type Message } from '../../contract/i18n/message.ts'
import type { TechnicianRole } from '../../contract/rules/technicians.ts'
import { validateEmail } from '../../contract/rules/validation.ts'
import {
  createSettingsForm,
  type SettingsForm,
  type Values,
} from '../runtime/forms/settings-form.ts'
import { createLoader, type Loader } from '../runtime/loader/loader.ts'
import type { Session } from '../runtime/session/types.ts'
import { createInvitationLinks, type InvitationLinks } from '../settings/invitation-link.ts'

export const TECHNICIAN_ROLE_NAMES: Record<TechnicianRole, Message> = {
  admin: msg('Admin'),
  responder: msg('Responder'),
  read_only: msg('Read-only'),
}

/** As the value of the field `all`. */
export const MANAGER = 'manager'

/** `all` holds the role at all customers, and a field named after each group's id the role there. */
export type AccessForm = SettingsForm<string>

/** Each action rejects with an `ApiError`. */
export interface Technicians extends Loader<{
  technicians: api.Technician[]
  invitations: api.InvitedTechnician[]
}> {
  links: InvitationLinks
  /** Changes that person's access, or else invites the form's `email`. */
  createAccessForm(id?: number): AccessForm
  /** Invites the first admin of the provider's own company. */
  createAdminForm(): SettingsForm<'email'>
  remove(id: number): Promise<void>
  revoke(invitationId: number): Promise<void>
}

export function accessValues(
  groups: api.CustomerGroup[],
  { manager, roles }: api.TechnicianAccess,
): Values<string> {
  const roleAt = (id: number | null): string =>
    roles.find(({ group_id }) => group_id === id)?.role ?? ''
  const byGroup = groups.map(({ id }) => [id, roleAt(id)] as const)
  return { ...Object.fromEntries(byGroup), all: manager ? MANAGER : roleAt(null) }
}

function accessOf(values: Values<string>): api.TechnicianAccess {
  if (values.all === MANAGER) return { manager: true, roles: [] }
  const roles = Object.entries(values)
    .filter(([field, role]) => field !== 'email' && role)
    .map(([field, role]) => ({ group_id: Number(field) || null, role: role as TechnicianRole }))
  return { manager: false, roles }
}

export function createTechnicians(session: Session): Technicians {
  const list = createLoader(session, {
    topics: ['users', 'company'],
    load: ({ call }) => call(api.listTechnicians),
  })
  const change = (request: Promise<unknown>): Promise<void> => request.then(list.reload)
  const links = createInvitationLinks()
  return {
    ...list,
    links,
    createAccessForm: (id) =>
      createSettingsForm<string>(session, {
        rules: id ? {} : { email: validateEmail },
        save(values) {
          const body = accessOf(values)
          return change(
            id
              ? session.call(api.setTechnicianAccess, { params: { id }, body })
              : session
                  .call(api.inviteTechnician, {
                    body: { ...body, email: values.email ?? '' },
                  })
                  .then((made) => links.offer(made.email, made)),
          )
        },
      }),
    createAdminForm: () =>
      createSettingsForm(session, {
        rules: { email: validateEmail },
        save(body) {
          const params = { customer: session.$user.get()?.company.id ?? 0 }
          return change(
            session
              .call(inviteFirstAdmin, { params, body })
              .then((made) => links.offer(body.email, made)),
          )
        },
      }),
    remove: (id) => change(session.call(api.removeTechnician, { params: { id } })),
    revoke: (id) => change(session.call(api.revokeTechnicianInvitation, { params: { id } })),
  }
}
