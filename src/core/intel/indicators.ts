import { atom, type ReadableAtom, type WritableAtom } from 'nanostores'
import { msg } from '../../contract/i18n/message.ts'
import { createPagedList, type PagedList } from '../runtime/loader/paged-list.ts'
import type { ContactType } from '../../contract/rules/threats.ts'
import { validateText } from '../../contract/rules/validation.ts'
import { DAY } from '../../contract/rules/wall-clock.ts'
import type { Session } from '../runtime/session/types.ts'
import { createSettingsForm, type SettingsForm } from '../runtime/forms/settings-form.ts'
import {
  addOwnIndicator,
  listIntelSources,
  listOwnIndicators,
  MAX_PASTED_LENGTH,
  pasteIndicators,
  removeOwnIndicator,
  type IntelSource,
  type OwnIndicator,
} from '../../contract/api/intel.ts'

export interface OwnIndicators {
  list: PagedList<OwnIndicator>
  sources: PagedList<IntelSource>
  $search: WritableAtom<string>
  /** `expires_at` holds a number of days from now, or nothing for never. */
  form: SettingsForm<'value' | 'threat_type' | 'expires_at'>
  /** The one that `form` saved last. */
  $added: ReadableAtom<OwnIndicator | undefined>
  /** How many of those that `paste` saved last are covered by the allow-list. */
  $allowed: ReadableAtom<number>
  /** Enters every indicator of a text, such as an advisory. */
  paste: SettingsForm<'text' | 'threat_type' | 'expires_at'>
  /** Rejects with an `ApiError`. */
  remove(value: string): Promise<void>
}

export function createOwnIndicators(session: Session): OwnIndicators {
  const $search = atom('')
  const $added = atom<OwnIndicator | undefined>()
  const $allowed = atom(0)
  const list = createPagedList(session, {
    topics: ['intel'],
    filters: [$search],
    load: ({ call }, page) =>
      call(listOwnIndicators, { query: { ...page, search: $search.get().trim() || undefined } }),
  })
  const sources = createPagedList(session, {
    pageSize: 10,
    topics: ['intel', 'uploads'],
    load: ({ call }, query) => call(listIntelSources, { query }),
  })

  function reload(): void {
    list.reload()
    sources.reload()
  }

  const expiryIn = (days: string): string | null =>
    days ? new Date(session.environment.clock.now() + Number(days) * DAY).toISOString() : null

  return {
    list,
    sources,
    $search,
    $added,
    $allowed,
    form: createSettingsForm(session, {
      rules: {
        value: (value) => validateText(value, msg('Indicator'), { max: 4096 }),
        threat_type: null,
        expires_at: null,
      },
      async save({ value, threat_type, expires_at: days }) {
        const indicator = {
          value: value.trim(),
          threat_type: threat_type as ContactType,
          expires_at: expiryIn(days),
        }
        $added.set(await session.call(addOwnIndicator, { body: { indicator } }))
        reload()
      },
    }),
    paste: createSettingsForm(session, {
      rules: {
        text: (text) => validateText(text, msg('Text'), { max: MAX_PASTED_LENGTH }),
        threat_type: null,
        expires_at: null,
      },
      async save({ text, threat_type, expires_at: days }) {
        const body = { text, threat_type: threat_type as ContactType, expires_at: expiryIn(days) }
        $allowed.set((await session.call(pasteIndicators, { body })).allowed ?? 0)
        reload()
      },
    }),
    remove: (value) => session.call(removeOwnIndicator, { query: { value } }).then(reload),
  }
}
