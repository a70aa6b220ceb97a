import { msg, type Language, type Session } from '../../../src/core/index.ts'
import { element } from '../page/dom.ts'
import { pickLanguage } from '../page/language-choice.ts'
import { $language, $theme, type Theme } from '../page/preferences.ts'

/** Each in its own language, so that it can be found from any other. */
const LANGUAGE_NAMES: Record<Language, string> = { en: 'English', es: 'Español' }

function picker<Value extends string>(
  id: string,
  label: string,
  names: Record<Value, string>,
  chosen: Value,
  choose: (value: Value) => void,
): HTMLElement {
  const options = Object.entries<string>(names).map(([value, name]) =>
    element('option', { value }, name),
  )
  const select = element('select', { id, 'aria-label': label }, ...options)
  select.value = chosen
  select.addEventListener('change', () => choose(select.value as Value))
  return select
}

export function preferencePickers(session: Session): HTMLElement[] {
  const { translate } = session
  const themeNames: Record<Theme, string> = {
    auto: translate(msg('System theme')),
    light: translate(msg('Light theme')),
    dark: translate(msg('Dark theme')),
  }
  return [
    picker('language', translate(msg('Language')), LANGUAGE_NAMES, $language.get(), (language) =>
      pickLanguage(session, language),
    ),
    picker('theme', translate(msg('Theme')), themeNames, $theme.get(), $theme.set),
  ]
}
