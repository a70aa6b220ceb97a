import { array, boolean, enums, integer, nullable, string, type, type Infer } from 'superstruct'
import { TECHNICIAN_ROLES } from '../rules/technicians.ts'
import { endpoint } from './endpoint.ts'
import { invitationLink } from './invitations.ts'
import { list, text, wholeNumber } from './shapes.ts'

export const MAX_GROUPS = 200

const groupId = nullable(wholeNumber(1, 2_147_483_647))
const customerGroup = type({ id: integer(), name: string(), customers: integer() })

/** With no group, it holds at every customer that none of the person's other roles covers. */
const groupRole = type({ group_id: groupId, role: enums(TECHNICIAN_ROLES) })

/** A customer manager has every right at every customer, so `roles` must then be empty. */
const access = { manager: boolean(), roles: list(groupRole, MAX_GROUPS + 1) }

const technician = type({
  id: integer(),
  name: string(),
  email: string(),
  /** Of the provider's own company. Only its admins can remove them or make them a manager. */
  admin: boolean(),
  ...access,
})
const invited = type({
  id: integer(),
  email: string(),
  expires_at: string(),
  admin: boolean(),
  ...access,
})

export type CustomerGroup = Infer<typeof customerGroup>
export type GroupRole = Infer<typeof groupRole>
export type Technician = Infer<typeof technician>
export type InvitedTechnician = Infer<typeof invited>
export type TechnicianAccess = Pick<Technician, 'manager' | 'roles'>

/** By name. A technician gets the groups of the customers that they reach. */
export const listCustomerGroups = endpoint({
  method: 'GET',
  path: '/customer_groups',
  reply: type({ groups: array(customerGroup) }),
})

export const createCustomerGroup = endpoint({
  method: 'POST',
  path: '/customer_groups',
  body: type({ name: text(1000) }),
  reply: customerGroup,
})

export const renameCustomerGroup = endpoint({
  method: 'PUT',
  path: '/customer_groups/:id',
  body: type({ name: text(1000) }),
})

/** Refused while it has customers, whose technicians would otherwise change unnoticed. */
export const deleteCustomerGroup = endpoint({ method: 'DELETE', path: '/customer_groups/:id' })

export const setCustomerGroup = endpoint({
  method: 'PUT',
  path: '/customers/:customer/group',
  body: type({ group_id: groupId }),
})

/** Everyone in the provider's company, by name, whether or not they reach a customer. */
export const listTechnicians = endpoint({
  method: 'GET',
  path: '/technicians',
  reply: type({ technicians: array(technician), invitations: array(invited) }),
})

/** It replaces an earlier invitation of a technician to that address. */
export const inviteTechnician = endpoint({
  method: 'POST',
  path: '/technician_invitations',
  body: type({ email: text(1000), ...access }),
  reply: type({ ...invited.schema, ...invitationLink }),
})

export const revokeTechnicianInvitation = endpoint({
  method: 'DELETE',
  path: '/technician_invitations/:id',
})

/** What the person set up or saw at a customer ends when they stop being an admin there. */
export const setTechnicianAccess = endpoint({
  method: 'PUT',
  path: '/technicians/:id',
  body: type(access),
})

/** Deletes their account. The company's admins are removed by its admins alone. */
export const removeTechnician = endpoint({ method: 'DELETE', path: '/technicians/:id' })
