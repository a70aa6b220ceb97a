import {
  readAccountLanguage,
  saveAccountLanguage,
  type Language,
  type Session,
} from '../../../src/core/index.ts'
import { $language, readStored, store } from './preferences.ts'

/** The cached language may only have been detected. This says that someone picked it. */
const PICKED_KEY = 'sonde.lng.picked'

/** Makes a choice win over what is detected first: the address and the cookie. */
function keep(language: Language): void {
  const url = new URL(location.href)
  url.searchParams.delete('lng')
  history.replaceState(history.state, '', url)
  document.cookie = 'sonde.lng=; Max-Age=0; Path=/'
  store(PICKED_KEY, 'true')
  $language.set(language)
}

export function pickLanguage(session: Session, language: Language): void {
  keep(language)
  saveAccountLanguage(session, language).catch(session.report)
}

/** Follows the profile's choice, also in a browser in which the person has never made one. */
export function followAccountLanguage(session: Session, root: HTMLElement): void {
  if (new URLSearchParams(location.search).has('lng')) store(PICKED_KEY, 'true')
  root.addEventListener('sonde-language-change', (event) =>
    keep((event as CustomEvent<{ language: Language }>).detail.language),
  )
  session.$status.subscribe((status) => {
    if (status !== 'signed-in' || readStored(PICKED_KEY)) return
    readAccountLanguage(session).then((language) => {
      // English is also what an account has when nothing is known of its language.
      if (language && language !== 'en' && !readStored(PICKED_KEY)) $language.set(language)
    }, session.report)
  })
}
