import { atom } from 'nanostores'
import { cacheLanguage, detectLanguage, type Language } from '../../../src/core/index.ts'

export const THEMES = ['auto', 'light', 'dark'] as const
export type Theme = (typeof THEMES)[number]

const THEME_KEY = 'sonde.theme'

/** Where storage is blocked, reading an item throws, or even the property. */
function storageNamed(name: 'localStorage' | 'sessionStorage'): Storage | undefined {
  try {
    window[name].getItem(THEME_KEY)
    return window[name]
  } catch {
    return undefined
  }
}

const storage = storageNamed('localStorage')

export function readStored(key: string): string | null | undefined {
  return storage?.getItem(key)
}

export function store(key: string, value: string): void {
  try {
    storage?.setItem(key, value)
  } catch {
    // The storage is full: the choice lasts until the page is left.
  }
}

export const $language = atom<Language>(
  detectLanguage({
    search: location.search,
    cookie: document.cookie,
    storage,
    tabStorage: storageNamed('sessionStorage'),
    browser: navigator.languages,
    html: document.documentElement.lang,
  }),
)

export const $theme = atom<Theme>(THEMES.find((theme) => theme === readStored(THEME_KEY)) ?? 'auto')

/** Applies the language and the theme to the page and its elements, and remembers them. */
export function followPreferences(sessionElement: HTMLElement): void {
  $language.subscribe((language) => {
    document.documentElement.lang = sessionElement.lang = language
    cacheLanguage(storage, language)
  })
  $theme.subscribe((theme) => {
    document.documentElement.dataset.theme = theme
    sessionElement.setAttribute('theme', theme)
  })
  $theme.listen((theme) => store(THEME_KEY, theme))
}
