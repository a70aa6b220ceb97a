import { atom, type ReadableAtom } from 'nanostores'
import {
  confirmWebhookAddress,
  createWebhook,
  deleteWebhook,
  listWebhooks,
  rotateWebhookSecret,
  testWebhook,
  updateWebhook,
  type Routing,
  type Webhook,
} from '../../contract/api/webhooks.ts'
import { msg, type Message } from '../../contract/i18n/message.ts'
import { formatOf, type AlertFormat } from '../../contract/rules/alert-formats.ts'
import type { Severity } from '../../contract/rules/incidents.ts'
import { validateText } from '../../contract/rules/validation.ts'
import { reloaded } from '../runtime/forms/reloaded.ts'
import { createSettingsForm, type SettingsForm } from '../runtime/forms/settings-form.ts'
import { secretUrlRule } from '../runtime/forms/url-rule.ts'
import { createLoader, type Loader } from '../runtime/loader/loader.ts'
import type { Session } from '../runtime/session/types.ts'

interface NewSecret {
  id: number
  name: string
  secret: string
}

/**
 * An empty `format` follows the URL. `health` is `true` or `false`, and `routing` JSON or empty.
 * `next_exception` is a customer who is chosen for an exception but not yet added, and is not saved.
 */
type ChannelField =
  'name' | 'format' | 'url' | 'lowest_severity' | 'health' | 'routing' | 'next_exception'

export interface Webhooks extends Loader<Webhook[]> {
  /** Secrets that were just made, until they are dismissed. */
  $secrets: ReadableAtom<NewSecret[]>
  dismissSecret(id: number): void
  /** Adds a webhook, or changes the one that is given. An empty URL keeps the stored one. */
  createForm(id?: number): SettingsForm<ChannelField>
  /** Takes the code that was mailed to a channel's address. */
  createCodeForm(id: number): SettingsForm<'code'>
  /** These reject with an `ApiError`. */
  setEnabled(id: number, enabled: boolean): Promise<void>
  test(id: number): Promise<void>
  rotateSecret(id: number): Promise<void>
  remove(id: number): Promise<void>
}

const MAX_URL = 2000

/** The server says what is wrong with a syslog or mail address. */
function destinationProblem(url: string, chosen: string, isStored: boolean): Message | undefined {
  const format = chosen || formatOf(url)
  if (url.trim() && (format === 'cef' || format === 'mail')) {
    return validateText(url, msg('URL'), { max: MAX_URL })
  }
  return secretUrlRule(isStored, MAX_URL)(url)
}

export function createWebhooks(session: Session): Webhooks {
  const $secrets = atom<NewSecret[]>([])
  const loader = createLoader(session, {
    topics: ['webhooks'],
    load: async ({ call }) => (await call(listWebhooks)).webhooks,
  })
  const catchUp = (): Promise<void> => reloaded(loader)

  function dismissSecret(id: number): void {
    $secrets.set($secrets.get().filter((shown) => shown.id !== id))
  }

  function showSecret({ id, name, secret }: NewSecret): void {
    dismissSecret(id)
    $secrets.set([...$secrets.get(), { id, name, secret }])
  }

  return {
    ...loader,
    $secrets,
    dismissSecret,
    createForm: (id) =>
      createSettingsForm<ChannelField>(session, {
        rules: {
          name: (name) => validateText(name, msg('Name'), { max: 100 }),
          format: null,
          url: (url, { format }) => destinationProblem(url, format, Boolean(id)),
          lowest_severity: null,
          health: null,
          routing: null,
          next_exception: null,
        },
        async save({ name, ...values }) {
          const url = values.url.trim()
          const chosen = {
            name,
            format: (values.format || undefined) as AlertFormat | undefined,
            lowest_severity: values.lowest_severity as Severity,
            health: values.health !== 'false',
            routing: values.routing ? (JSON.parse(values.routing) as Routing) : null,
          }
          if (id) {
            const webhook = { ...chosen, url: url || undefined }
            await session.call(updateWebhook, { params: { id }, body: { webhook } })
          } else {
            const added = await session.call(createWebhook, {
              body: { webhook: { ...chosen, url } },
            })
            if (added.format === 'sonde') showSecret(added)
          }
          await catchUp()
        },
      }),
    createCodeForm: (id) =>
      createSettingsForm(session, {
        rules: { code: (code) => validateText(code, msg('Code'), { max: 100 }) },
        save: (body) => session.call(confirmWebhookAddress, { params: { id }, body }).then(catchUp),
      }),
    setEnabled: (id, enabled) =>
      session.call(updateWebhook, { params: { id }, body: { webhook: { enabled } } }).then(catchUp),
    test: (id) => session.call(testWebhook, { params: { id } }).then(catchUp),
    rotateSecret: (id) => session.call(rotateWebhookSecret, { params: { id } }).then(showSecret),
    async remove(id) {
      await session.call(deleteWebhook, { params: { id } })
      dismissSecret(id)
      await catchUp()
    },
  }
}
