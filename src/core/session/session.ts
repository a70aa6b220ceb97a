import { atom, computed } from 'nanostores'
import { backoff } from '../api/backoff.ts'
import { apiBaseError, normaliseApiBase } from '../api/base.ts'
import type { AnyEndpoint, AnyInput, Call } from '../api/call.ts'
import { toApiError, type ApiError } from '../api/error.ts'
import { createCatalogue } from '../i18n/catalogue.ts'
import { DEFAULT_LANGUAGE, matchLanguage, type Language } from '../i18n/languages.ts'
import { translate } from '../i18n/translate.ts'
import { API_PREFIX } from '../wire/endpoint.ts'
import { checkStoredUser } from './check.ts'
import { callAs, type Link } from './client.ts'
import { createEvents } from './events.ts'
import { createRenewal } from './renewal.ts'
import { readItem, writeItem } from './storage.ts'
import type { Session, SessionOptions, SessionSettings, SessionStatus } from './types.ts'
import { splitUrl, type LinkState } from './url-state.ts'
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

function languageOf(settings: SessionSettings): Language {
  return matchLanguage(settings.language) ?? DEFAULT_LANGUAGE
}

export function createSession({ environment, ...initial }: SessionOptions): Session {
  const $state = atom<State>({ settings: {}, status: 'unconfigured' })
  const $link = atom<LinkState>({})
  const catalogue = createCatalogue(environment)
  const events = createEvents()
  const users = createUserStore(environment, publish)
  const sharedValues = new Map<unknown, unknown>()
  let settings: SessionSettings = {}
  let storageKey: string | undefined
  let link: Link | undefined
  let controller: AbortController | undefined
  /** The user who was found in storage, until the server has vouched for them. */
  let uncheckedUid: number | undefined
  let error: ApiError | undefined
  let cancelRecheck: (() => void) | undefined

  function publish(): void {
    const stored = users.get()
    if (stored?.uid !== uncheckedUid) uncheckedUid = undefined
    const checking = uncheckedUid !== undefined
    if (link && !checking) error = undefined
    const user = checking ? undefined : stored
    const settled = user ? 'signed-in' : 'signed-out'
    const status = link ? (checking ? 'checking' : settled) : 'unconfigured'
    link?.renewal.schedule()
    $state.set({ settings, status, apiUrl: link?.apiUrl, user, error })
    events.announce($state.get().user)
  }

  async function check(failures: number = 0): Promise<void> {
    const checkedLink = link
    cancelRecheck?.()
    try {
      await checkStoredUser(session)
      if (link !== checkedLink) return
      uncheckedUid = undefined
    } catch (thrown) {
      if (link !== checkedLink) return
      const failure = toApiError(thrown)
      cancelRecheck?.()
      cancelRecheck = environment.clock.after(backoff(failures), () => void check(failures + 1))
      if (error?.code === failure.code) return
      events.report((error = failure))
    }
    publish()
  }

  function turnTo(apiBase: string | undefined, key: string | undefined): void {
    controller?.abort()
    cancelRecheck?.()
    controller = new AbortController()
    storageKey = key
    users.open(key)
    uncheckedUid = users.get()?.uid
    link = error = undefined
    if (!apiBase || !key) return
    const aws_subscription = readItem(environment.tabStorage, `${key} subscription`)
    if (aws_subscription) $link.set({ aws_subscription, ...$link.get() })
    const target = { apiUrl: apiBase + API_PREFIX, signal: controller.signal }
    link = { ...target, renewal: createRenewal(environment, target, users, key) }
  }

  function configure(changes: SessionSettings): void {
    const before = settings
    settings = { ...settings, ...changes }
    const apiBase = normaliseApiBase(settings.apiBase)
    const key = apiBase && `sonde.user ${apiBase} ${settings.scope ?? ''}`.trim()
    const moved = key !== storageKey
    if (moved) turnTo(apiBase, key)
    if (!apiBase && settings.apiBase !== before.apiBase) {
      const wrong = (error = settings.apiBase ? apiBaseError(settings.apiBase) : undefined)
      // Later, so that whoever is creating the session has had the chance to listen.
      if (wrong) queueMicrotask(() => events.report(wrong))
    }
    catalogue.load(apiBase, languageOf(settings))
    publish()
    if (moved && uncheckedUid !== undefined) void check()
  }

  async function refresh(): Promise<boolean> {
    const token = users.get()?.token
    if (!token || !link) return false
    return link.renewal.replace(token).then(
      () => users.get() !== undefined,
      () => false,
    )
  }

  function updateLink(changes: LinkState): void {
    const next = { ...$link.get(), ...changes }
    writeItem(environment.tabStorage, `${storageKey} subscription`, next.aws_subscription ?? null)
    $link.set(next)
  }

  function consumeUrl(url: string | URL): string {
    const [cleaned, found] = splitUrl(String(url))
    const { auth_token, msp_auth_token, 'supervised-company': company, ...kept } = found
    updateLink(kept)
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
    $language: computed($state, (state) => languageOf(state.settings)),
    $i18n: catalogue.$i18n,
    $link,
    users,
    call: ((endpoint: AnyEndpoint, input?: AnyInput) =>
      callAs(session, link, endpoint, input)) as Call,
    translate: (message) => translate(catalogue.$i18n.get(), message),
    configure,
    consumeUrl,
    updateLink,
    check: () => check(),
    refresh,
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
