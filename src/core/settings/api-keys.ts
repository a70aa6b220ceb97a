import { atom, type ReadableAtom } from 'nanostores'
import * as api from '../../contract/api/api-keys.ts'
import { msg, type Message } from '../../contract/i18n/message.ts'
import { KEY_SCOPES, type KeyScope } from '../../contract/rules/key-scopes.ts'
import { validateText } from '../../contract/rules/validation.ts'
import { createSettingsForm, type SettingsForm } from '../runtime/forms/settings-form.ts'
import { createLoader, type Loader } from '../runtime/loader/loader.ts'
import type { Session } from '../runtime/session/types.ts'

export const SCOPE_NAMES: Record<KeyScope, Message> = {
  'incidents:read': msg('Read incidents and follow their changes'),
  'incidents:write': msg('Comment on, assign and close incidents'),
  'reports:read': msg('Download reports and usage'),
  'customers:read': msg('List customers and their health'),
  'customers:write': msg('Add, group and offboard customers'),
  'collectors:write': msg('Add collectors, and read the collector API key'),
}

export interface ApiKeys extends Loader<api.ApiKey[]> {
  /** The key that was just made, which is kept nowhere else. */
  $made: ReadableAtom<(api.ApiKey & { key: string }) | undefined>
  /** `scopes` are separated by spaces. */
  createKeyForm(): SettingsForm<'name' | 'scopes'>
  /** Rejects with an `ApiError`. */
  revoke(id: number): Promise<void>
}

export function createApiKeys(session: Session): ApiKeys {
  const $made = atom<(api.ApiKey & { key: string }) | undefined>()
  const loader = createLoader(session, {
    topics: ['company'],
    load: async ({ call }) => (await call(api.listApiKeys)).api_keys,
  })
  return {
    ...loader,
    $made,
    createKeyForm: () =>
      createSettingsForm<'name' | 'scopes'>(session, {
        rules: {
          name: (name) => validateText(name, msg('Name'), { max: 100 }),
          scopes: (scopes) => (scopes ? undefined : msg('Choose what the key may do')),
        },
        async save({ name, scopes: chosen }) {
          const scopes = KEY_SCOPES.filter((scope) => chosen.split(' ').includes(scope))
          $made.set(await session.call(api.createApiKey, { body: { name, scopes } }))
          loader.reload()
        },
      }),
    async revoke(id) {
      await session.call(api.revokeApiKey, { params: { id } })
      if ($made.get()?.id === id) $made.set(undefined)
      loader.reload()
    },
  }
}
