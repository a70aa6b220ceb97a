import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const LAUNCHER = `#!/bin/sh
here=$(dirname "$0")
for folder in "$here"/root/lib/*-linux-gnu "$here"/root/usr/lib/*-linux-gnu \\
  "$here"/root/usr/lib/*-linux-gnu/pulseaudio; do
  LD_LIBRARY_PATH="$folder\${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
done
export LD_LIBRARY_PATH FONTCONFIG_FILE="$here/fonts.conf"
exec "$here/root/usr/lib/chromium/chromium-headless-shell" "$@"
`

const FONTS = `<fontconfig>
  <dir>/usr/share/fonts</dir>
  <dir prefix="relative">root/usr/share/fonts</dir>
  <cachedir prefix="xdg">fontconfig</cachedir>
</fontconfig>
`

/** Unpacks Debian's Chromium and the libraries it lacks into a folder, which needs no root. */
export function unpackDebianChromium(folder: string): void {
  const apt = join(folder, 'apt')
  const archives = join(apt, 'archives')
  mkdirSync(join(apt, 'lists/partial'), { recursive: true })
  mkdirSync(join(archives, 'partial'), { recursive: true })

  // A file read after the system's own, so that their hooks, which need root, can be cleared.
  const config = join(apt, 'apt.conf')
  const lines = [
    `Dir::State::Lists "${apt}/lists";`,
    `Dir::Cache "${apt}";`,
    'Debug::NoLocking "true";',
    'APT::Sandbox::User "root";',
    '#clear APT::Update::Post-Invoke;',
    '#clear APT::Update::Post-Invoke-Success;',
  ]
  writeFileSync(config, lines.join('\n') + '\n')
  const aptGet = (...args: string[]): void => {
    execFileSync('apt-get', ['-qq', '-c', config, ...args], { stdio: 'inherit' })
  }

  aptGet('update')
  aptGet(
    'install',
    '--download-only',
    '--reinstall',
    '--no-install-recommends',
    'chromium-headless-shell',
    'chromium-common',
    'fonts-dejavu-core',
  )
  for (const file of readdirSync(archives).filter((name) => name.endsWith('.deb'))) {
    execFileSync('dpkg', ['-x', join(archives, file), join(folder, 'root')])
  }
  rmSync(apt, { recursive: true })
  writeFileSync(join(folder, 'fonts.conf'), FONTS)
  writeFileSync(join(folder, 'chromium'), LAUNCHER, { mode: 0o755 })
}
