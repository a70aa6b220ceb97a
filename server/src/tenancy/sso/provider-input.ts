import { X509Certificate } from 'node:crypto'
import { msg, type Message } from '../../../../src/contract/i18n/message.ts'
import type { ProviderInput } from '../../../../src/contract/api/sso-settings.ts'
import { checkFields } from '../../platform/http/refusal.ts'
import { readMetadata } from './provider-metadata.ts'
import type { ProviderRow } from './tables.ts'

const MAX_CERTIFICATES = 10
const MAX_ENTITY_ID = 1024
const MAX_URL = 2000
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/

/** Takes PEM, or the bare base64 that consoles show. Gives none if any is not RSA or unreadable. */
function readCertificates(text: string): string[] {
  const bodies = text.split(/-----(?:BEGIN|END) CERTIFICATE-----/).filter((body) => body.trim())
  try {
    const read = bodies.map((body) => new X509Certificate(Buffer.from(body, 'base64')))
    if (read.some(({ publicKey }) => publicKey.asymmetricKeyType !== 'rsa')) return []
    return [...new Set(read.map(String))]
  } catch {
    return []
  }
}

export function isSignInUrl(text: string): boolean {
  if (text.length > MAX_URL || !URL.canParse(text)) return false
  const { protocol, hostname } = new URL(text)
  return protocol === 'https:' || (protocol === 'http:' && LOOPBACK.test(hostname))
}

/** Refuses with 422. What is wrong inside the metadata is reported as that field's problem. */
export function checkProvider(
  input: ProviderInput,
): Pick<ProviderRow, 'entity_id' | 'sign_in_url' | 'certificates'> {
  const fields = input.metadata === undefined ? input : readMetadata(input.metadata)
  const entity_id = fields.entity_id?.trim() ?? ''
  const sign_in_url = fields.sign_in_url?.trim() ?? ''
  const certificates = readCertificates(fields.certificate ?? '')
  const problems: Record<string, Message | undefined> = {
    entity_id:
      entity_id && entity_id.length <= MAX_ENTITY_ID && !entity_id.includes('\0')
        ? undefined
        : msg('The entity ID must have 1 to 1,024 characters'),
    sign_in_url: isSignInUrl(sign_in_url)
      ? undefined
      : msg('The sign-in URL must be an https address of at most 2,000 characters'),
    certificate:
      certificates.length > 0 && certificates.length <= MAX_CERTIFICATES
        ? undefined
        : msg('There must be 1 to 10 X.509 certificates with RSA keys, in PEM or base64'),
  }
  checkFields(fields === input ? problems : { metadata: Object.values(problems).find(Boolean) })
  return { entity_id, sign_in_url: new URL(sign_in_url).href, certificates }
}
