import fc from 'fast-check'
import { parseFragment } from 'parse5'
import ts from 'typescript'
import { describe, expect, it } from 'vitest'
import { writeSnippet } from '../../../../src/core/provider/playground/snippet.ts'

const BASE = { tag: 'sonde-search', apiBase: 'https://sonde.example' }
const RUNS = { seed: 7, numRuns: 60 }
const PIECES = ['"', "'", '\\', '&', '&amp;', '<', '>', '{{ a }}', '${a}', '`', '\n', '\r', '\t']
const MORE = ['</script>', '</template>', '<!--', '\u2028', ' ', '  ', 'é', '😀', 'a', '$&', ';']
const awkward = fc.string({ unit: fc.constantFrom(...PIECES, ...MORE), minLength: 1 })

function nodesOf(node) {
  return ((node.content ?? node).childNodes ?? []).flatMap((child) => [child, ...nodesOf(child)])
}

function parsed(markup: string) {
  return nodesOf(parseFragment(markup))
    .filter((node) => node.tagName)
    .map((node) => ({
      tag: node.tagName,
      attributes: Object.fromEntries(node.attrs.map(({ name, value }) => [name, value])),
      text: node.childNodes[0]?.value,
    }))
}

/** Compiles and runs a script, and gives the value of `result` with the addresses it fetched. */
function run(source: string, result: string, document?: object, more = {}) {
  const { outputText, diagnostics } = ts.transpileModule(source, {
    fileName: 'Sonde.tsx',
    reportDiagnostics: true,
    compilerOptions: { jsx: ts.JsxEmit.React, module: ts.ModuleKind.CommonJS },
  })
  expect(diagnostics).toEqual([])
  const fetched: string[] = []
  const imported: string[] = []
  const scope = {
    exports: {},
    document,
    // Each export of a module is its own name.
    require: (name) => imported.push(name) && new Proxy({}, { get: (_, exported) => exported }),
    React: { createElement: (tag, props, ...children) => ({ tag, props, children }) },
    async fetch(url) {
      fetched.push(url)
      return Response.json({ msp_auth_token: 'minted' })
    },
    ...more,
  }
  const compiled = new Function(...Object.keys(scope), `${outputText}\nreturn ${result}`)
  return { value: compiled(...Object.values(scope)), fetched, imported }
}

const withText = (text: string) => ({
  ...BASE,
  attributes: { filter: text },
  variables: { '--sonde-font': text },
  tokenUrl: text,
})

describe('the HTML snippet', () => {
  it('has the script and the element, and nothing that was left empty', () => {
    const options = {
      ...BASE,
      lang: '',
      theme: 'dark',
      attributes: { filter: '', period: 'today' },
    }
    expect(writeSnippet('html', options).split('\n')).toEqual([
      '<script type="module" src="https://sonde.example/embed/sonde.js"></script>',
      '',
      '<sonde-session api-base="https://sonde.example" theme="dark">',
      '  <sonde-search period="today"></sonde-search>',
      '</sonde-session>',
      '',
    ])
  })

  it('pins a version with its hash', () => {
    const pinned = { url: 'https://sonde.example/embed/1.0.0/sonde.js', integrity: 'sha384-a+b/c' }
    expect(parsed(writeSnippet('html', { ...BASE, pinned }))[0].attributes).toEqual({
      type: 'module',
      src: pinned.url,
      integrity: pinned.integrity,
      crossorigin: 'anonymous',
    })
  })

  it('keeps a custom property’s value in its own declaration', () => {
    const variables = { '--sonde-font': '"A"; color: red', '--sonde-radius': '2px' }
    expect(parsed(writeSnippet('html', { ...BASE, variables }))[1].attributes.style).toBe(
      '--sonde-font: "A"\\; color: red; --sonde-radius: 2px',
    )
  })

  it('gives back any text exactly', () => {
    const property = fc.asyncProperty(awkward, async (text) => {
      const nodes = parsed(writeSnippet('html', withText(text)))
      expect(nodes.map(({ tag }) => tag)).toEqual(['script', 'sonde-session', BASE.tag, 'script'])
      expect(nodes[2].attributes).toEqual({ filter: text })
      const sessions = { [nodes[1].attributes.id]: { getToken: undefined } }
      const { fetched } = run(nodes[3].text, '', { getElementById: (id) => sessions[id] })
      expect(await sessions.sonde.getToken()).toBe('minted')
      expect(fetched).toEqual([text])
    })
    return fc.assert(property, RUNS)
  })
})

describe('the React snippet', () => {
  it('draws components, with their props’ names', () => {
    const source = writeSnippet('react', { ...BASE, withLogin: true })
    const { value, imported } = run(source, 'exports.default()')
    expect(value.children.map(({ tag }) => tag)).toEqual(['SondeLogin', 'SondeSearch'])
    expect([value.tag, value.props]).toEqual(['SondeSession', { apiBase: BASE.apiBase }])
    expect(imported).toEqual(['sonde-elements/react'])
  })

  it('gives back any text exactly, and passes getToken', () => {
    const property = fc.asyncProperty(awkward, async (text) => {
      const { value, fetched } = run(writeSnippet('react', withText(text)), 'exports.default()')
      expect(value.children[0].props).toEqual({ filter: text })
      expect(value.props.style).toEqual({ '--sonde-font': text })
      expect(await value.props.getToken()).toBe('minted')
      expect(fetched).toEqual([text])
    })
    return fc.assert(property, RUNS)
  })
})

describe('the Vue snippet', () => {
  it('names the compiler option that it needs', () => {
    expect(writeSnippet('vue', BASE)).toContain(
      "isCustomElement: (tag) => tag.startsWith('sonde-')",
    )
  })

  it('gives back any text exactly', () => {
    const property = fc.asyncProperty(awkward, async (text) => {
      const nodes = parsed(writeSnippet('vue', withText(text)))
      expect(nodes.map(({ tag }) => tag)).toEqual(['script', 'template', 'sonde-session', BASE.tag])
      expect(nodes[3].attributes).toEqual({ filter: text })
      const { ':style': style, ':gettoken.prop': getToken } = nodes[2].attributes
      const { value, fetched } = run(nodes[0].text, `[${style}, ${getToken}]`)
      expect(value[0]).toEqual({ '--sonde-font': text })
      expect(await value[1]()).toBe('minted')
      expect(fetched).toEqual([text])
    })
    return fc.assert(property, RUNS)
  })
})

it('has the session read the page’s address, in React and in Vue', async () => {
  const options = { ...BASE, readsAddress: true }
  const element = { getSession: async () => ({ consumeUrl: (url) => `${url}, cleaned` }) }
  const shown: string[] = []
  const page = {
    location: { href: 'address' },
    history: { replaceState: (_state, _title, url) => shown.push(url) },
    require: () => ({ ref: () => ({ value: element }), onMounted: (start) => start() }),
  }
  run(writeSnippet('react', options), 'exports.default()', undefined, page).value.props.ref(element)
  const [script, , session] = parsed(writeSnippet('vue', options))
  expect(run(script.text, session.attributes.ref, undefined, page).value.value).toBe(element)
  await expect.poll(() => shown).toEqual(['address, cleaned', 'address, cleaned'])
})
