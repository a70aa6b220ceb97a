import { msg, type Message } from '../i18n/message.ts'
import { validateEmail, validateText } from './validation.ts'

export const MAX_LOGO_BYTES = 100 * 1024
export const LOGO_TYPES = ['image/png', 'image/jpeg', 'image/webp']
export const BAD_LOGO = msg('The logo must be a PNG, JPEG or WebP image of at most 100 KB')

type Rule = (value: string) => Message | undefined

export const brandRules: Record<'name' | 'accent' | 'support_email', Rule> = {
  name: (name) => validateText(name, msg('Name'), { max: 60 }),
  accent: (accent) =>
    /^(#[\da-f]{6})?$/i.test(accent.trim()) ? undefined : msg('Enter a colour such as #0b6e4f'),
  support_email: (email) => (email.trim() ? validateEmail(email) : undefined),
}

/** Each theme's surface with the least contrast, and the channel value that gains on it. */
const THEMES = { light: ['#f2f3f6', 0], dark: ['#1d212a', 255] } as const
/** Above WCAG's 4.5, because the accent is also written on a wash of itself. */
const LEAST_CONTRAST = 5.3

function channelsOf(hex: string): number[] {
  return [1, 3, 5].map((start) => parseInt(hex.slice(start, start + 2), 16))
}

function luminance(channels: number[]): number {
  const [red = 0, green = 0, blue = 0] = channels
    .map((channel) => channel / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4))
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue
}

/** The accent, made just dark or light enough to be read in a theme. */
export function readableAccent(accent: string, theme: keyof typeof THEMES): string {
  const [surface, extreme] = THEMES[theme]
  const behind = luminance(channelsOf(surface)) + 0.05
  for (let percent = 0; ; percent++) {
    const mixed = channelsOf(accent).map((channel) =>
      Math.round(channel + ((extreme - channel) * percent) / 100),
    )
    const own = luminance(mixed) + 0.05
    if (percent === 100 || Math.max(own, behind) / Math.min(own, behind) >= LEAST_CONTRAST) {
      return `#${mixed.map((channel) => channel.toString(16).padStart(2, '0')).join('')}`
    }
  }
}
