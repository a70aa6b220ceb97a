import { matchLanguage } from '../../contract/i18n/languages.ts'

const NOT_A_NUMBER = '---'
const MAGNITUDES = [
  { size: 1e3, suffix: 'K' },
  { size: 1e6, suffix: 'M' },
  { size: 1e9, suffix: 'B' },
]
const BYTE_UNITS = ['Bytes', 'KB', 'MB', 'GB', 'TB', 'PB', 'EB', 'ZB', 'YB']

function isNumber(value: unknown): value is number {
  return typeof value === 'number' && Number.isFinite(value)
}

/** Making a format costs some fifty times as much as using it. */
const formats: Record<string, Intl.NumberFormat> = {}

function digits(value: number, language: string, minimumFractionDigits = 0): string {
  const locale = matchLanguage(language) ?? language
  // Spanish leaves four-digit numbers ungrouped unless asked, which misaligns a column.
  const options = { minimumFractionDigits, maximumFractionDigits: 2, useGrouping: true }
  const format = (formats[locale + minimumFractionDigits] ??= new Intl.NumberFormat(
    [locale, 'en'],
    options,
  ))
  return format.format(value)
}

/** Every digit, for tables and tooltips. */
export function formatExact(value: unknown, language: string): string {
  return isNumber(value) ? digits(value, language) : NOT_A_NUMBER
}

/** In full under 10,000, then K, M and B with two decimals, then 1T+. */
export function formatNumber(value: unknown, language: string): string {
  if (!isNumber(value)) return NOT_A_NUMBER
  if (value < 0) return `-${formatNumber(-value, language)}`
  if (value < 10_000) return digits(value, language)
  if (value >= 1e12) return '1T+'
  const magnitude = MAGNITUDES.find(({ size }) => value / size < 999.995)
  if (!magnitude) return `${digits(999.99, language)}B`
  return digits(value / magnitude.size, language, 2) + magnitude.suffix
}

/** Above this, a percentage is shown only as being more. */
export const MAX_PERCENTAGE = 1000

/** Takes percentage points: 12.5 is 12.5%. */
export function formatPercentage(value: unknown, language: string): string {
  if (!isNumber(value)) return NOT_A_NUMBER
  return value > MAX_PERCENTAGE
    ? `+${digits(MAX_PERCENTAGE, language)}%`
    : `${digits(value, language)}%`
}

export function formatBytes(value: unknown, language: string): string {
  if (!isNumber(value) || value < 0) return NOT_A_NUMBER
  const fitting = BYTE_UNITS.findIndex((_, power) => value / 1024 ** power < 1023.995)
  const power = fitting < 0 ? BYTE_UNITS.length - 1 : fitting
  return `${digits(value / 1024 ** power, language, power && 2)} ${BYTE_UNITS[power]}`
}
