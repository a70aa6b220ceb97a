import { jsxValue, markupValue, scriptString, styleText } from './escaping.ts'

export type Framework = 'html' | 'react' | 'vue'

export interface SnippetOptions {
  tag: string
  /** The server's address. */
  apiBase: string
  /** By attribute name. Empty values are left out, here and below. */
  attributes?: Record<string, string>
  lang?: string
  theme?: string
  /** Custom properties, such as `--sonde-accent`. */
  variables?: Record<string, string>
  /** Puts a login before the element. */
  withLogin?: boolean
  /** Signs in with `getToken`, by a POST to this address of the page's own back end. */
  tokenUrl?: string
  /** Hands the session what a purchase has put in the page's address. Not with `tokenUrl`. */
  readsAddress?: boolean
  /** For HTML: one version of the loader, in place of the newest. */
  pinned?: { url: string; integrity: string }
}

const LINE_WIDTH = 80

function indent(lines: string[], depth = 1): string[] {
  return lines.map((line) => line && '  '.repeat(depth) + line)
}

function filled(values: Record<string, string | undefined> = {}): [string, string][] {
  return Object.entries(values).filter((entry): entry is [string, string] => Boolean(entry[1]))
}

function element(tag: string, attributes: string[], children: string[] = []): string[] {
  const short = `<${[tag, ...attributes].join(' ')}>`
  const opening = short.length > LINE_WIDTH ? [`<${tag}`, ...indent(attributes), '>'] : [short]
  if (children.length > 0) return [...opening, ...indent(children), `</${tag}>`]
  return [...opening.slice(0, -1), `${opening.at(-1)}</${tag}>`]
}

/** How a framework writes a tag's name, an attribute's name and an attribute's value. */
interface Syntax {
  tag(name: string): string
  attribute(name: string): string
  value(text: string): string
}

function camelCase(dashed: string): string {
  return dashed.replace(/-(\w)/g, (_match, letter: string) => letter.toUpperCase())
}

const TAGS: Syntax = { tag: (name) => name, attribute: (name) => name, value: markupValue }
const COMPONENTS: Syntax = {
  tag: (name) => camelCase(`-${name}`),
  attribute: camelCase,
  value: jsxValue,
}

/** The session and what is in it. `more` holds the session's attributes that differ by framework. */
function markup(options: SnippetOptions, syntax: Syntax, more: (string | false)[]): string[] {
  const { tag, apiBase, lang, theme, attributes, withLogin } = options
  const written = (values?: Record<string, string | undefined>): string[] =>
    filled(values).map(([name, value]) => `${syntax.attribute(name)}=${syntax.value(value)}`)
  return element(
    syntax.tag('sonde-session'),
    [...written({ 'api-base': apiBase, lang, theme }), ...more.filter((text) => text !== false)],
    [
      ...(withLogin ? element(syntax.tag('sonde-login'), written({ layout: 'card' })) : []),
      ...element(syntax.tag(tag), written(attributes)),
    ],
  )
}

function drawnTags({ tag, withLogin }: SnippetOptions): string[] {
  return [...new Set(withLogin ? ['sonde-login', tag] : [tag])]
}

function imports(options: SnippetOptions): string[] {
  return drawnTags(options).map((name) => `import 'sonde-elements/${name.replace('sonde-', '')}'`)
}

function tokenFunction(opening: string, tokenUrl: string | undefined): string[] {
  if (!tokenUrl) return []
  return [
    opening,
    `  const response = await fetch(${scriptString(tokenUrl)}, { method: 'POST' })`,
    '  return (await response.json()).msp_auth_token',
    '}',
  ]
}

function styleObject({ variables }: SnippetOptions, ending: string): string[] {
  const entries = filled(variables).map(
    ([name, value]) => `  ${scriptString(name)}: ${scriptString(value)},`,
  )
  return entries.length > 0 ? ['const look = {', ...entries, ending] : []
}

function paragraphs(...blocks: string[][]): string[] {
  return blocks
    .filter((block) => block.length > 0)
    .flatMap((block, at) => (at ? ['', ...block] : block))
}

const SESSION_TYPE = "HTMLElementTagNameMap['sonde-session']"

/** The body of an async function, in which `element` gives the `sonde-session`. */
function addressReading(element: string): string[] {
  return [
    '// A purchase comes back to this page with a secret in the address.',
    `const session = await ${element}.getSession()`,
    "history.replaceState(history.state, '', session.consumeUrl(location.href))",
  ]
}

const TYPED_GET_TOKEN = 'async function getToken(): Promise<string> {'

function html(options: SnippetOptions): string[] {
  const { apiBase, pinned, tokenUrl, readsAddress } = options
  const style = styleText(Object.fromEntries(filled(options.variables)))
  const source = `src=${markupValue(pinned?.url ?? `${apiBase}/embed/sonde.js`)}`
  const checks = pinned
    ? [`integrity=${markupValue(pinned.integrity)}`, 'crossorigin="anonymous"']
    : []
  const script = tokenFunction(
    "document.getElementById('sonde').getToken = async () => {",
    tokenUrl,
  )
  const reading = [
    "await customElements.whenDefined('sonde-session')",
    ...addressReading("document.getElementById('sonde')"),
  ]
  return paragraphs(
    element('script', ['type="module"', source, ...checks]),
    markup(options, TAGS, [
      Boolean(tokenUrl || readsAddress) && 'id="sonde"',
      Boolean(style) && `style=${markupValue(style)}`,
    ]),
    tokenUrl ? element('script', [], script) : [],
    readsAddress ? element('script', ['type="module"'], reading) : [],
  )
}

function react(options: SnippetOptions): string[] {
  const look = styleObject(options, '} as CSSProperties')
  const components = [...new Set(['sonde-session', ...drawnTags(options)])].map(COMPONENTS.tag)
  const reading = [
    `async function readAddress(element: ${SESSION_TYPE}) {`,
    ...indent(addressReading('element')),
    '}',
    '',
    `function connect(element: ${SESSION_TYPE} | null) {`,
    '  if (element) void readAddress(element)',
    '}',
  ]
  const tree = markup(options, COMPONENTS, [
    look.length > 0 && 'style={look}',
    Boolean(options.tokenUrl) && 'getToken={getToken}',
    Boolean(options.readsAddress) && 'ref={connect}',
  ])
  return paragraphs(
    ["'use client'"],
    [
      ...(look.length > 0 ? ["import type { CSSProperties } from 'react'"] : []),
      `import { ${components.join(', ')} } from 'sonde-elements/react'`,
    ],
    look,
    tokenFunction(TYPED_GET_TOKEN, options.tokenUrl),
    options.readsAddress ? reading : [],
    ['export default function Sonde() {', '  return (', ...indent(tree, 2), '  )', '}'],
  )
}

function vue(options: SnippetOptions): string[] {
  const look = styleObject(options, '}')
  const tree = markup(options, TAGS, [
    look.length > 0 && ':style="look"',
    Boolean(options.tokenUrl) && ':getToken.prop="getToken"',
    Boolean(options.readsAddress) && 'ref="sonde"',
  ])
  const reading = [
    `const sonde = ref<${SESSION_TYPE}>()`,
    '',
    'onMounted(async () => {',
    ...indent(addressReading('sonde.value!')),
    '})',
  ]
  const script = paragraphs(
    [
      '// In vite.config.ts, tell Vue that these tags are custom elements:',
      '// vue({ template: { compilerOptions: {',
      "//   isCustomElement: (tag) => tag.startsWith('sonde-'),",
      '// } } })',
      ...(options.readsAddress ? ["import { onMounted, ref } from 'vue'"] : []),
      "import type {} from 'sonde-elements/vue'",
      ...imports(options),
    ],
    look,
    tokenFunction(TYPED_GET_TOKEN, options.tokenUrl),
    options.readsAddress ? reading : [],
  )
  return paragraphs(
    ['<script setup lang="ts">', ...script, '</script>'],
    element('template', [], tree),
  )
}

const WRITERS = { html, react, vue }

/** A piece of a page, or a whole `.tsx` or `.vue` file whose default export is the component. */
export function writeSnippet(framework: Framework, options: SnippetOptions): string {
  return `${WRITERS[framework](options).join('\n')}\n`
}
