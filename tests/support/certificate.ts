import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

export const TLS_NAME = 'dns.sonde.example'

/** A self-signed certificate for 127.0.0.1 and the names below `TLS_NAME`, with its settings. */
export function makeCertificate() {
  const folder = mkdtempSync(join(tmpdir(), 'sonde-certificate-'))
  const [cert, key] = [join(folder, 'cert.pem'), join(folder, 'key.pem')]
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test -addext subjectAltName=DNS:*.${TLS_NAME},IP:127.0.0.1`
  execFileSync('openssl', [...request.split(' '), '-out', cert, '-keyout', key], { stdio: 'pipe' })
  return {
    folder,
    cert,
    key,
    settings: {
      SONDE_DNS_TLS_NAME: TLS_NAME,
      SONDE_DNS_TLS_CERT: cert,
      SONDE_DNS_TLS_KEY: key,
      SONDE_DNS_TLS_PORT: '0',
    },
    remove: () => rmSync(folder, { recursive: true, force: true }),
  }
}
