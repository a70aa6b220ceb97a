import type { I18n } from '@lingui/core'
import type { ReadableAtom } from 'nanostores'
import type { Call } from '../client/call.ts'
import type { ApiError } from '../client/error.ts'
import type { Message } from '../../../contract/i18n/message.ts'
import type { PartnerMessages } from '../i18n/partner-messages.ts'
import type { Company } from '../../../contract/api/user.ts'
import type { Environment } from '../environment/environment.ts'
import type { LinkState } from './url-state.ts'
import type { SessionUser } from './user.ts'
import type { UserStore } from './user-store.ts'

/** Returns a fresh `msp_auth_token` for the company. */
export type GetToken = (request: { company?: string }) => Promise<string> | string

export interface SessionSettings {
  /** The server's address, such as `https://sonde.example`. Nothing is sent without it. */
  apiBase?: string
  /** Gives the session a stored user of its own. */
  scope?: string
  /** Any language tag; one that has no catalogue gives English. */
  language?: string
  /** Replacements for single texts, or a whole language. */
  messages?: PartnerMessages
  /** The uuid of a supervised company to act on. Never stored or synced. */
  company?: string
  /** Signs in through a partner, in memory only. It is asked again for each new token. */
  getToken?: GetToken
}

export interface SessionOptions extends SessionSettings {
  environment: Environment
}

export type SessionStatus = 'unconfigured' | 'checking' | 'signed-out' | 'signed-in'

/** Never holds a token or a password. */
export type SessionEvent =
  | { type: 'signed-in'; user: Pick<SessionUser, 'uid' | 'email' | 'name' | 'role'> }
  | { type: 'signed-out' }
  | { type: 'error'; error: ApiError }

export interface Session {
  environment: Environment
  $settings: ReadableAtom<SessionSettings>
  /** The API's root, ending in `/api/v1`. */
  $apiUrl: ReadableAtom<string | undefined>
  $status: ReadableAtom<SessionStatus>
  /** Why the session is not ready: a wrong `apiBase`, an outage, or a failed `getToken`. */
  $error: ReadableAtom<ApiError | undefined>
  /** Set only while signed in. */
  $user: ReadableAtom<SessionUser | undefined>
  /** The company that calls act on: the chosen one, the impersonated one, or the user's own. */
  $company: ReadableAtom<Company | undefined>
  $language: ReadableAtom<string>
  /** A new instance whenever the language changes or its catalogue arrives. */
  $i18n: ReadableAtom<I18n>
  /** What `consumeUrl` found. A subscription, a reset and an invitation outlast a reload. */
  $link: ReadableAtom<LinkState>
  /** The stored user, for the functions that sign in, sign out and update it. */
  users: UserStore
  call: Call
  /** A string is taken as translated already. */
  translate(message: Message | string): string
  /** Changes the settings that are named; `undefined` brings a default back. */
  configure(settings: SessionSettings): void
  /**
   * Returns the URL without Sonde's parameters, for the address bar. A sign-in token in it is
   * exchanged, with `$status` at `checking` meanwhile; the others go to `$link`.
   */
  consumeUrl(url: string | URL): string
  /** Changes the named parts of `$link`; `undefined` forgets one. */
  updateLink(changes: LinkState): void
  /** Asks the server whether the stored user is still signed in. Never rejects. */
  check(): Promise<void>
  /** Replaces the token, once for all tabs. False if that failed; `{}` if no user is stored. */
  refresh(): Promise<boolean | Record<string, never>>
  /** The person is active. From the first call on, only this keeps an unkept token alive. */
  noteInput(): void
  /** Returns a function that stops listening. */
  on(listener: (event: SessionEvent) => void): () => void
  /** Tells the listeners of a failure. */
  report(error: ApiError): void
  /** What `create` made for this session, made on first use: for state that screens share. */
  shared<Value>(create: (session: Session) => Value): Value
  /** Ends the session's timers, requests and channels. The stored user stays. */
  destroy(): void
}
