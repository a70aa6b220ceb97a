import { atom, type WritableAtom } from 'nanostores'

/** An invitation that the server could not mail, for the inviter to pass on. */
export interface LinkToCopy {
  email: string
  url: string
}

export interface InvitationLinks {
  $link: WritableAtom<LinkToCopy | undefined>
  /** Takes the link, if there is one, from the reply to an invitation. */
  offer(email: string, reply: { invitation_link?: string }): void
}

export function createInvitationLinks(): InvitationLinks {
  const $link = atom<LinkToCopy | undefined>()
  return {
    $link,
    offer: (email, { invitation_link: url }) =>
      $link.set(url ? { email: email.trim(), url } : undefined),
  }
}
