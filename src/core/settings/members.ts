import { atom, type WritableAtom } from 'nanostores'
import { createPagedList, type PagedList } from '../runtime/loader/paged-list.ts'
import { validateEmail } from '../../contract/rules/validation.ts'
import type { Session } from '../runtime/session/types.ts'
import {
  createInvitation,
  listInvitations,
  resendInvitation,
  revokeInvitation,
  type InvitableRole,
  type Invitation,
} from '../../contract/api/invitations.ts'
import {
  listMembers,
  removeMember,
  setMemberRole,
  type Member,
} from '../../contract/api/members.ts'
import { createSettingsForm, type SettingsForm } from '../runtime/forms/settings-form.ts'
import { createInvitationLinks, type InvitationLinks } from './invitation-link.ts'

export interface Members {
  list: PagedList<Member>
  $search: WritableAtom<string>
  /** These reject with an `ApiError`. */
  setRole(id: number, role: InvitableRole): Promise<void>
  remove(id: number): Promise<void>
}

export function createMembers(session: Session): Members {
  const $search = atom('')
  const list = createPagedList(session, {
    topics: ['users'],
    filters: [$search],
    load: ({ call }, page) =>
      call(listMembers, { query: { ...page, search: $search.get().trim() || undefined } }),
  })

  async function changed(id: number): Promise<void> {
    if (id === session.$user.get()?.uid) await session.check()
    list.reload()
  }

  return {
    list,
    $search,
    async setRole(id, role) {
      await session.call(setMemberRole, { params: { id }, body: { role } })
      await changed(id)
    },
    async remove(id) {
      await session.call(removeMember, { params: { id } })
      await changed(id)
    },
  }
}

export interface Invitations {
  list: PagedList<Invitation>
  links: InvitationLinks
  form: SettingsForm<'email' | 'role' | 'language'>
  /** These reject with an `ApiError`. */
  resend(id: number): Promise<void>
  revoke(id: number): Promise<void>
}

/** `returnUrl` is the page that the mailed link opens. */
export function createInvitations(session: Session, returnUrl?: string): Invitations {
  const list = createPagedList(session, {
    pageSize: 10,
    topics: ['users'],
    load: ({ call }, query) => call(listInvitations, { query }),
  })
  const links = createInvitationLinks()
  return {
    list,
    links,
    form: createSettingsForm(session, {
      rules: { email: validateEmail, role: null, language: null },
      async save({ email, language, ...values }) {
        const role = values.role === 'admin' ? 'admin' : 'user'
        const made = await session.call(createInvitation, {
          body: { invitation: { email, role, language, redirect_url: returnUrl || undefined } },
        })
        links.offer(made.email, made)
        list.setPage(1)
        list.reload()
      },
    }),
    async resend(id) {
      const made = await session.call(resendInvitation, { params: { id } })
      links.offer(made.email, made)
      list.reload()
    },
    revoke: (id) => session.call(revokeInvitation, { params: { id } }).then(list.reload),
  }
}
