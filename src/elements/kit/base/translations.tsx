import { LinguiContext } from '@lingui/react'
import { useStore } from '@nanostores/react'
import { useLayoutEffect, useMemo, useState, type ReactNode } from 'react'
import { createCatalogue } from '../../../core/i18n/catalogue.ts'
import type { Language } from '../../../core/i18n/languages.ts'
import type { Session } from '../../../core/session/types.ts'
import { browserEnvironment } from './environment.ts'

interface TranslationsProps {
  session: Session | undefined
  apiBase: string | undefined
  language: Language
  children: ReactNode
}

/** Uses the session's catalogue, unless the element has no session or a language of its own. */
export function Translations(props: TranslationsProps): ReactNode {
  const { session, apiBase, language, children } = props
  const [own] = useState(() => createCatalogue(browserEnvironment))
  const ownI18n = useStore(own.$i18n)
  const sessionI18n = useStore(session?.$i18n ?? own.$i18n)
  const shared = session !== undefined && sessionI18n.locale === language

  useLayoutEffect(() => {
    if (!shared) own.load(apiBase?.replace(/\/+$/, ''), language)
  }, [own, shared, apiBase, language])
  useLayoutEffect(() => own.stop, [own])

  const i18n = shared ? sessionI18n : ownI18n
  const lingui = useMemo(() => ({ i18n, _: i18n._.bind(i18n) }), [i18n])
  return <LinguiContext.Provider value={lingui}>{children}</LinguiContext.Provider>
}
