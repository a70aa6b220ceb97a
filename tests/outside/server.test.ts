import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, it } from 'vitest'
import { firstJourney } from '../support/first-journey.ts'
import { emptyFolder, install, pack, run } from '../support/outside.ts'

const folder = emptyFolder('server')
let files: string[]

beforeAll(async () => {
  const packed = await pack('server')
  files = packed.files
  // Without one, npm would install into any parent folder that has one.
  writeFileSync(join(folder, 'package.json'), '{}')
  await install(folder, '--engine-strict', packed.tarball)
}, 600_000)

describe("the server's tarball", () => {
  it('has the build, a README and the licence, and no sources', () => {
    const built = ['dist/cli.js', 'public/portal/index.html', 'public/embed/sonde.js']
    expect(files).toEqual(expect.arrayContaining([...built, 'README.md', 'LICENSE']))
    expect(files.filter((path) => path.startsWith('src/'))).toEqual([])
  })

  it('installs no front-end or build package', () => {
    const installed = (name: string) => existsSync(join(folder, 'node_modules', name))
    expect(['fastify', 'react', 'vite', 'typescript'].filter(installed)).toEqual(['fastify'])
  })

  it('copies out its version of the script tag', async () => {
    const copy = (await run(folder, 'npx', '--no', 'sonde', 'copy-embed', 'kept')).trim()
    const shipped = join(folder, 'node_modules/sonde-server/public/embed/sonde.js')
    expect(copy).toMatch(/kept\/\d+\.\d+\.\d+.*-[0-9a-f]{12}$/)
    expect(readFileSync(join(copy, 'sonde.js'), 'utf8')).toBe(readFileSync(shipped, 'utf8'))
  })
})

describe('under npx sonde serve', () => firstJourney(() => ({ installedIn: folder })))
