import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { PAGES } from '../support/manual.ts'
import { CHECKOUT } from '../support/outside.ts'

const read = (path: string) => readFileSync(join(CHECKOUT, path), 'utf8')
const captures = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, it]) => it!)

const PUBLIC_API = read('public-api.txt')
const REPOSITORY_PATH = /^(\.ci|demo|deploy|docs|locales|scripts|server|src|tests)\/[\w./-]*$/
const SETTING = /\b(SONDE_[A-Z0-9_]*[A-Z0-9])\b(?!_)/g

function sources(...folders: string[]) {
  const files = folders.flatMap((folder) =>
    readdirSync(join(CHECKOUT, folder), { recursive: true, encoding: 'utf8' })
      .filter((name) => /\.(tsx?|service)$/.test(name))
      .map((name) => join(folder, name)),
  )
  return files.map(read).join('\n')
}

const PRODUCT = sources('server/src', 'server/systemd', 'src', 'demo')
const KNOWN_SETTINGS = new Set(captures(PRODUCT + sources('scripts', 'tests'), SETTING))

/** As GitHub makes them. */
function anchorsOf(path: string) {
  const { prose } = PAGES.find((page) => page.path === path)!
  return captures(prose, /^#+ (.+)$/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )
}

describe.each(PAGES)('$path', ({ path, text, prose, blocks }) => {
  const commandLines = [
    ...captures(prose, /`([^`]+)`/g),
    ...blocks.flatMap(({ code }) => code.replaceAll('\\\n', '').split('\n')),
  ]

  it('links only to files and headings that exist', () => {
    const broken = captures(prose, /\]\((?!https?:)([^)]+)\)/g).filter((link) => {
      const [file, anchor] = link.split('#')
      const target = file ? join(dirname(path), file) : path
      if (!existsSync(join(CHECKOUT, target))) return true
      return anchor !== undefined && !anchorsOf(target).includes(anchor)
    })
    expect(broken).toEqual([])
  })

  it('names only paths that exist', () => {
    const paths = captures(prose, /`([^`]+)`/g).filter((span) => REPOSITORY_PATH.test(span))
    expect(paths.filter((name) => !existsSync(join(CHECKOUT, name)))).toEqual([])
  })

  it('names only settings that exist', () => {
    expect(captures(text, SETTING).filter((name) => !KNOWN_SETTINGS.has(name))).toEqual([])
  })

  it('names only commands and flags that exist', () => {
    const named = commandLines.flatMap((line) => {
      const [, command, rest] = /(?:^|npx |\| |\S=\S+ )(sonde [a-z-]+)([^|#]*)/.exec(line) ?? []
      if (!command || command.includes(' --')) return []
      const flags = captures(rest!, / (--(?!help)[a-z-]+)/g)
      return [command, ...flags.map((flag) => `${command} ${flag}`)]
    })
    expect(named.filter((name) => !PUBLIC_API.includes(`command ${name}\n`))).toEqual([])
  })

  it('names only scripts and benchmarks that exist', () => {
    const { scripts } = JSON.parse(read('package.json'))
    expect(captures(text, /npm run ([\w:-]+)/g).filter((name) => !scripts[name])).toEqual([])
    const benchmarks = captures(text, /npm run bench -- (\w[\w-]*)/g)
    expect(readdirSync(join(CHECKOUT, 'tests/bench'))).toEqual(
      expect.arrayContaining(benchmarks.map((name) => `${name}.ts`)),
    )
  })
})

it.each([
  ['setting', /^setting (\w+)$/gm],
  ['command', /^command (sonde [\w-]+)$/gm],
])('documents every %s', (_, pattern) => {
  const manual = PAGES.map(({ text }) => text).join('\n')
  const names = captures(PUBLIC_API, pattern)
  expect(names).not.toEqual([])
  expect(names.filter((name) => !new RegExp(`${name}\\b`).test(manual))).toEqual([])
})

it('lists every page in the README', () => {
  const readme = read('README.md')
  const inDocs = PAGES.map(({ path }) => path).filter((path) => path.startsWith('docs/'))
  expect(inDocs.filter((path) => !readme.includes(`](${path})`))).toEqual([])
})

it('has every page that the source refers to', () => {
  const pages = PAGES.map(({ path }) => path)
  expect(pages).toEqual(expect.arrayContaining(captures(PRODUCT, /\b(docs\/[\w/-]+\.md)/g)))
})

it('the map names each folder of each layer of the server', () => {
  const foldersIn = (path: string) =>
    readdirSync(join(CHECKOUT, path), { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => name)
  const lines = read('docs/architecture.md').split('\n')
  const unnamed = foldersIn('server/src').flatMap((layer) => {
    const line = lines.find((one) => new RegExp(`^(\\| \`|\`server/src/)${layer}[/\`]`).test(one))
    return foldersIn(`server/src/${layer}`).filter((name) => !line?.includes(`\`${name}\``))
  })
  expect(unnamed).toEqual([])
})
