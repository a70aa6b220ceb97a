import { defang } from '../../../../src/contract/rules/defang.ts'

/** Cuts between characters, never inside one. */
export function clip(text: string, most: number): string {
  if (text.length <= most) return text
  return `${text.slice(0, most - 1).replace(/[\uD800-\uDBFF]$/, '')}…`
}

/** A user's or an adversary's text, on one line, in which no program finds a link or a mention. */
export function inert(text: string): string {
  return defang(text)
    .replace(/[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]+/gu, ' ')
    .replaceAll('://', '[:]//')
    .replaceAll('@', '[@]')
    .replaceAll('<', '‹')
    .replaceAll('>', '›')
    .replace(/\{(?=\{)/g, '{ ')
}
