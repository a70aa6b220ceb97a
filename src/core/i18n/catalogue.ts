import { setupI18n, type I18n, type Messages } from '@lingui/core'
import { atom, type ReadableAtom } from 'nanostores'
import { createFetch } from 'ofetch'
import { object, is } from 'superstruct'
import type { Environment } from '../session/environment.ts'
import { DEFAULT_LANGUAGE, type Language } from './languages.ts'

/** The build defines it as `catalogueHash()`. */
declare const __CATALOGUE_HASH__: string | undefined

const BUILD_HASH = typeof __CATALOGUE_HASH__ === 'string' ? __CATALOGUE_HASH__ : 'dev'
const RETRIES = 5
const FIRST_RETRY_MS = 350

export interface Catalogue {
  $i18n: ReadableAtom<I18n>
  /** English shows until the catalogue arrives, and stays if it never does. */
  load(apiBase: string | undefined, language: Language): void
  /** Gives up a fetch that is under way, and its retries. */
  stop(): void
}

function instance(locale: Language, messages: Messages = {}): I18n {
  return setupI18n({ locale, messages: { [locale]: messages } })
}

export function createCatalogue({ fetch, clock }: Environment): Catalogue {
  const $i18n = atom(instance(DEFAULT_LANGUAGE))
  const get = createFetch({ fetch })
  let loaded: string | undefined
  let controller: AbortController | undefined
  let cancelRetry: (() => void) | undefined

  function stop(): void {
    controller?.abort()
    cancelRetry?.()
  }

  function load(apiBase: string | undefined, language: Language): void {
    const url = `${apiBase}/locales/${language}/translation.json?v=${BUILD_HASH}`
    if (url === loaded) return
    loaded = url
    stop()
    $i18n.set(instance(language))
    if (!apiBase || language === DEFAULT_LANGUAGE) return
    const { signal } = (controller = new AbortController())

    async function attempt(failures: number): Promise<void> {
      try {
        const messages = await get<unknown>(url, {
          signal,
          retry: false,
          credentials: 'omit',
          responseType: 'json',
        })
        if (signal.aborted || !is(messages, object())) return
        $i18n.set(instance(language, messages as Messages))
      } catch {
        if (signal.aborted || failures === RETRIES) return
        cancelRetry = clock.after(FIRST_RETRY_MS * 2 ** failures, () => void attempt(failures + 1))
      }
    }
    void attempt(0)
  }

  return { $i18n, load, stop }
}
