import { atom, computed } from 'nanostores'
import { API_PREFIX } from '../../../contract/api/endpoint.ts'
import { createCatalogue } from '../catalogue/catalogue.ts'
import { backoff } from '../client/backoff.ts'
import { apiBaseError, normaliseApiBase } from '../client/base.ts'
import type { AnyEndpoint, AnyInput, Call } from '../client/call.ts'
import { toApiError, type ApiError } from '../client/error.ts'
import { readItem, writeItem } from '../environment/storage.ts'
import { translate } from '../i18n/translate.ts'
import { checkStoredUser } from './check.ts'
import { callAs, type Link } from './client.ts'
import { createEvents } from './events.ts'
import { resumeSignOuts } from './pending-sign-outs.ts'
import { createRenewal } from './renewal.ts'
import type { Session, SessionOptions, SessionSettings, SessionStatus } from './types.ts'
import { LASTING, splitUrl, type LinkState } from './url-state.ts'
import { createUserStore } from './user-store.ts'
import { effectiveCompany, type SessionUser } from './user.ts'

export type * from './types.ts'

/** Published as one value, so that no subscriber sees one server's user beside another's URL. */
interface State {
  settings: SessionSettings
  status: SessionStatus
  apiUrl?: string
  user?: SessionUser
  error?: ApiError
}

export function createSession({ environment, ...initial }: SessionOptions): Session {
  const $state = atom<State>({ settings: {}, status: 'unconfigured' })
  const $link = atom<LinkState>({})
  const events = createEvents()
  const catalogue = createCatalogue(environment, events.report)
  const users = createUserStore(environment, publish)
  const sharedValues = new Map<unknown, unknown>()
  let settings: SessionSettings = {}
  /** A change of this starts the session afresh. */
  let identity: string | undefined
  let link: Link | undefined
  let controller: AbortController | undefined
  /** The user who was found in storage, until the server has confirmed them. */
  let uncheckedUid: number | undefined
  /** Set until `getToken` has had its first answer. */
  let awaitsPartner = false
  /** A link's token is being exchanged, or waits for a server to be named. */
  let entry: Promise<unknown> | undefined
  let error: ApiError | undefined
  let cancelRecheck: (() => void) | undefined

  function publish(): void {
    const stored = users.get()
    if (stored?.uid !== uncheckedUid) uncheckedUid = undefined
    if (stored) awaitsPartner = false
    const checking = uncheckedUid !== undefined || awaitsPartner || entry
    let user = checking ? undefined : stored
    // What a technician is offered depends on their role at the company shown.
    if (user?.technician && settings.company) {
      user = { ...user, impersonated_company: effectiveCompany(user, settings.company) }
    }
    if (user) error = undefined
    const settled = user ? 'signed-in' : 'signed-out'
    const status = link ? (checking ? 'checking' : settled) : 'unconfigured'
    link?.renewal.schedule()
    $state.set({ settings, status, apiUrl: link?.apiUrl, user, error })
    events.announce($state.get().user)
    resumeSignOuts(session)
  }

  /** Brings the user up to date, and keeps trying for as long as that fails. */
  async function check(failures: number = 0): Promise<void> {
    const checked = link
    let failure: ApiError | undefined
    cancelRecheck?.()
    try {
      await (checked?.askPartner && !users.get() ? checked.askPartner() : checkStoredUser(session))
    } catch (thrown) {
      failure = toApiError(thrown)
    }
    if (link !== checked) return
    awaitsPartner = false
    if (failure) {
      cancelRecheck?.()
      // A refused token is not tried again unasked: that would only run into a rate limit.
      if (failure.status !== 401) {
        cancelRecheck = environment.clock.after(backoff(failures), () => void check(failures + 1))
      }
      if (error?.code === failure.code) return
      events.report(failure)
    } else {
      uncheckedUid = undefined
    }
    error = failure
    publish()
  }

  function turnTo(apiBase: string | undefined, key: string | undefined): void {
    controller?.abort()
    cancelRecheck?.()
    const { signal } = (controller = new AbortController())
    awaitsPartner = Boolean(settings.getToken)
    users.open(key, awaitsPartner)
    uncheckedUid = users.get()?.uid
    link = error = undefined
    if (!apiBase || !key) return
    for (const [name, item] of LASTING) {
      const value = readItem(environment.tabStorage, `${key} ${item}`)
      if (value) $link.set({ [name]: value, ...$link.get() })
    }
    const target = { apiUrl: apiBase + API_PREFIX, signal }
    const askPartner = settings.getToken
      ? async (): Promise<void> => (await import('./partner.ts')).askPartner(session, signal)
      : undefined
    link = { ...target, askPartner, renewal: createRenewal(environment, target, users, askPartner) }
  }

  function configure(changes: SessionSettings): void {
    const before = settings
    settings = { ...settings, ...changes }
    const apiBase = normaliseApiBase(settings.apiBase)
    const key = apiBase && `sonde.user ${apiBase} ${settings.scope ?? ''}`.trim()
    // A partner's token is for one company.
    const next = key && settings.getToken ? `${key}\n${settings.company}` : key
    const moved = next !== identity
    identity = next
    if (moved) turnTo(apiBase, key)
    if (!apiBase && settings.apiBase !== before.apiBase) {
      const wrong = (error = settings.apiBase ? apiBaseError(settings.apiBase) : undefined)
      // Later, so that whoever is creating the session has had the chance to listen.
      if (wrong) queueMicrotask(() => events.report(wrong))
    }
    catalogue.load(apiBase, settings.language, settings.messages)
    publish()
    const mayBeMended = error && settings.getToken !== before.getToken
    if (link && ((moved && (users.get() || awaitsPartner)) || mayBeMended)) void check()
  }

  async function refresh(): ReturnType<Session['refresh']> {
    const token = users.get()?.token
    if (!token || !link) return {}
    return link.renewal.replace(token).then(
      () => users.get() !== undefined,
      () => false,
    )
  }

  function updateLink(changes: LinkState): void {
    const next = { ...$link.get(), ...changes }
    for (const [name, item] of LASTING) {
      writeItem(environment.tabStorage, `${users.key()} ${item}`, next[name] ?? null)
    }
    $link.set(next)
  }

  function consumeUrl(url: string | URL): string {
    const [cleaned, found] = splitUrl(String(url))
    const { auth_token, msp_auth_token, 'supervised-company': company, ...kept } = found
    const token = msp_auth_token ?? auth_token
    updateLink(kept)
    if (token) {
      const own = (entry = import('./token-entry.ts')
        .then(({ enterByLink }) =>
          enterByLink(session, token, { isMsp: !!msp_auth_token, company }),
        )
        .catch((thrown: unknown) => events.report(toApiError(thrown)))
        .then(() => {
          if (entry === own) entry = undefined
          publish()
        }))
      publish()
    }
    return cleaned
  }

  const session: Session = {
    environment,
    $settings: computed($state, (state) => state.settings),
    $apiUrl: computed($state, (state) => state.apiUrl),
    $status: computed($state, (state) => state.status),
    $error: computed($state, (state) => state.error),
    $user: computed($state, (state) => state.user),
    $company: computed(
      $state,
      (state) => state.user && effectiveCompany(state.user, state.settings.company),
    ),
    $language: computed(catalogue.$i18n, (i18n) => i18n.locale),
    $i18n: catalogue.$i18n,
    $link,
    users,
    call: ((endpoint: AnyEndpoint, input?: AnyInput) =>
      catalogue.call(input, (worded) => callAs(session, link, endpoint, worded))) as Call,
    translate: (message) => translate(catalogue.$i18n.get(), message),
    configure,
    consumeUrl,
    updateLink,
    check: () => check(),
    refresh,
    noteInput: () => link?.renewal.noteUse(true),
    on: events.on,
    report: events.report,
    shared<Value>(create: (session: Session) => Value): Value {
      if (!sharedValues.has(create)) sharedValues.set(create, create(session))
      return sharedValues.get(create) as Value
    },
    destroy() {
      events.stop()
      configure({ apiBase: undefined })
    },
  }

  configure(initial)
  return session
}
