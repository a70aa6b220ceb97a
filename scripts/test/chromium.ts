import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { delimiter, join, resolve } from 'node:path'
import { chromium } from 'playwright-core'
import { unpackDebianChromium } from './debian-chromium.ts'

const UNPACKED = resolve('.cache/chromium')
// The headless shell opens a page in half the time, since it draws no browser around it.
const NAMES = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
]
const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
]

/** Keeps the browser from calling anything but the servers that a test starts. */
export const CHROMIUM_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--disable-gpu',
  '--no-first-run',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.*',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
]

function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter)
  return [
    process.env.CHROME_PATH ?? '',
    ...NAMES.flatMap((name) => folders.map((folder) => join(folder, name))),
    ...USUAL_PLACES,
    join(UNPACKED, 'chromium'),
    chromium.executablePath(),
  ].find((path) => existsSync(path))
}

export function chromiumPath(): string {
  const path = findChromium()
  if (!path) throw new Error('No Chromium was found. Run "npm test" once, or set CHROME_PATH.')
  return path
}

function isDebian(): boolean {
  return (
    existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'))
  )
}

export function installChromiumIfMissing(): void {
  if (findChromium()) return
  console.log('No Chromium was found. Installing one for the tests…')
  if (isDebian()) return unpackDebianChromium(UNPACKED)
  execFileSync(process.execPath, ['node_modules/playwright-core/cli.js', 'install', 'chromium'], {
    stdio: 'inherit',
  })
}
