import { BAD_LOGO, MAX_LOGO_BYTES } from '../../../../src/contract/rules/brand.ts'
import { checkFields } from '../../platform/http/refusal.ts'

/** Over the first bytes in hexadecimal. SVG is not among them, since it can hold script. */
const SIGNATURES = {
  'image/png': /^89504e470d0a1a0a.{8}49484452/,
  'image/jpeg': /^ffd8ff/,
  'image/webp': /^52494646.{8}57454250/,
}

export function logoType(base64: string): string | undefined {
  const start = Buffer.from(base64.slice(0, 24), 'base64').toString('hex')
  return Object.entries(SIGNATURES).find(([, signature]) => signature.test(start))?.[0]
}

/** Encoded afresh, so that what is stored holds nothing but base64. */
export function checkedLogo(given: string): string {
  const bytes = Buffer.from(given, 'base64')
  const logo = bytes.toString('base64')
  checkFields({ logo: bytes.length <= MAX_LOGO_BYTES && logoType(logo) ? null : BAD_LOGO })
  return logo
}
