import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync } from 'node:fs'
import { rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { freePort } from './ports.ts'
import { createSigner } from './saml.ts'

const UNPACKED = resolve('.cache/simplesamlphp')

export const PROVIDER_PASSWORD = 'provider-password'

/** Installing the package would bring a web server with it. */
function unpack() {
  if (existsSync(UNPACKED)) return
  mkdirSync(dirname(UNPACKED), { recursive: true })
  const cwd = mkdtempSync(`${UNPACKED}-`)
  execFileSync('apt-get', ['download', 'simplesamlphp'], { cwd, stdio: 'pipe' })
  execFileSync('dpkg', ['-x', readdirSync(cwd)[0]!, 'root'], { cwd })
  renameSync(join(cwd, 'root'), UNPACKED)
  rmSync(cwd, { recursive: true })
}

/** Debian's SimpleSAMLphp as an identity provider, on another site than Sonde's. */
export async function startSimpleSamlPhp(emails: string[]) {
  unpack()
  const folder = mkdtempSync(join(tmpdir(), 'sonde-idp-'))
  const port = await freePort()
  const url = `http://localhost:${port}`
  const write = (name: string, text: string) => writeFileSync(join(folder, name), text)
  const php = (name: string, variable: string, value: object) =>
    write(name, `<?php $${variable} = json_decode('${JSON.stringify(value)}', true);`)

  const { key, certificate } = createSigner()
  write('idp.key', key)
  write('idp.crt', certificate)
  php('config.php', 'config', {
    baseurlpath: `${url}/`,
    ...Object.fromEntries(['cert', 'temp', 'logging', 'metadata'].map((n) => [`${n}dir`, folder])),
    secretsalt: 'test-salt',
    timezone: 'UTC',
    'admin.checkforupdates': false,
    'logging.handler': 'file',
    'enable.saml20-idp': true,
    'module.enable': { exampleauth: true, core: true, saml: true },
    'session.cookie.secure': false,
    'session.phpsession.savepath': folder,
    'metadata.sources': [{ type: 'flatfile' }, { type: 'xml', file: join(folder, 'sonde.xml') }],
  })
  const people = emails.map((email) => [`${email}:${PROVIDER_PASSWORD}`, { mail: [email] }])
  php('authsources.php', 'config', {
    people: { 0: 'exampleauth:UserPass', ...Object.fromEntries(people) },
  })
  php('saml20-idp-hosted.php', 'metadata', {
    'https://idp.example.test': {
      host: '__DEFAULT__',
      privatekey: 'idp.key',
      certificate: 'idp.crt',
      auth: 'people',
    },
  })

  const www = join(UNPACKED, 'usr/share/simplesamlphp/www')
  const child = spawn('php', ['-S', `127.0.0.1:${port}`, '-t', www], {
    env: { ...process.env, SIMPLESAMLPHP_CONFIG_DIR: folder },
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  await once(child, 'spawn')
  await once(child.stderr, 'data')
  child.stderr.resume()

  return {
    url,
    /** Takes a service provider's metadata, and gives its own. */
    async exchangeMetadata(theirs: string) {
      write('sonde.xml', theirs)
      return (await fetch(`http://127.0.0.1:${port}/saml2/idp/metadata.php`)).text()
    },
    async stop() {
      if (child.kill()) await once(child, 'exit')
      rmSync(folder, { recursive: true })
    },
  }
}
