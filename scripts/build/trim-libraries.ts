import { join } from 'node:path'
import MagicString from 'magic-string'
import type { Plugin } from 'vite'

type Cut = [found: string | RegExp, replacement: string]

const LENIENT_JSON =
  'function destr(text) { try { return JSON.parse(text) } catch { return text } }'

/**
 * Library code that we never reach, behind options that a bundler cannot see through. Each cut
 * makes an option a constant, and the minifier drops the rest. To use one, remove its line here.
 */
const CUTS: Record<string, Cut[]> = {
  // ShadowScope brings its own sheet and wants no prefixes. No styles come from a server.
  '@emotion/cache/dist/emotion-cache.browser.esm.js': [
    [' || defaultStylisPlugins', ''],
    ["key === 'css'", 'false'],
    [/Array\.prototype\.forEach\.call\( \/\/ this means[^]*?\n {4}\}\);/g, ''],
    [/new StyleSheet\(\{[^]*?\}\)/g, '{}'],
    ['cache.sheet.hydrate(nodesToHydrate);', ''],
  ],
  // The default cache would also move a host's own server-rendered styles.
  '@emotion/react/dist/emotion-element-*.browser.esm.js': [
    [/createCache\(\{\s*key: 'css'\s*\}\)/g, 'null'],
  ],
  '@emotion/react/dist/emotion-react.browser.esm.js': [["import 'hoist-non-react-statics';", '']],
  '@emotion/react/jsx-runtime/dist/emotion-react-jsx-runtime.browser.esm.js': [
    ["import 'hoist-non-react-statics';", ''],
  ],
  '@emotion/react/_isolated-hnrs/dist/emotion-react-_isolated-hnrs.browser.esm.js': [
    [/import hoistNonReactStatics\$1 from .*/g, ''],
  ],
  // Time-outs and retries are ours, and ofetch's errors are never read: they quote the request.
  'ofetch/dist/shared/ofetch.*.mjs': [
    [/context\.options\.(on(Request|Response)(Error)?|baseURL|timeout)\b/g, 'undefined'],
    ['context.options.retry !== false', 'false'],
    ['globalOptions.defaults,\n        Headers', 'undefined, Headers'],
    [/mergeHeaders(?=\(\s*input\?)/g, 'new Headers'],
    ['contentType === "application/x-www-form-urlencoded"', 'false'],
    ['if (!("duplex" in context.options))', 'if (false)'],
    ['if (Error.captureStackTrace)', 'if (false)'],
    [/defaults\?\.\w+/g, 'undefined'],
    ['createFetchError(context)', 'new Error("The request failed")'],
    [/\$fetch\.native = [^]*?(?=return \$fetch;)/g, ''],
    ["import destr from 'destr';", LENIENT_JSON],
    ["'ufo'", JSON.stringify(join(import.meta.dirname, 'native-ufo.ts'))],
  ],
  // There is always a locale, messages come compiled, and dates come formatted.
  '@lingui/core/dist/index.mjs': [
    [/import \{ compileMessage \}.*/g, ''],
    ['process.env.NODE_ENV', '"production"'],
    [/__publicField(?:\$1)?\(this, "(\w+)"(?:, (.*))?\);/g, 'this.$1 = [$2][0];'],
    [/^ +(date|time): \(value, format\).*/gm, ''],
    [/^ {2}date\(value, format\) \{[^}]*\}/gm, ''],
    ['if (params.localeData != null)', 'if (false)'],
    [/^ {2}(get localeData|_?loadLocaleData|setMessagesCompiler)\(.*\{[^]*?^ {2}\}/gm, ''],
    ['if (!this.locale)', 'if (false)'],
    ['if (isString(translation)) {', 'if (false) {'],
    ['const i18n = setupI18n()', 'const i18n = /* @__PURE__ */ setupI18n()'],
  ],
  // A view's one prop has no type, so nothing is converted to or from an attribute.
  '@r2wc/core/dist/core.js': [[/\{\s*string: \w+,[^}]*json: \w+\s*\}/g, '{}']],
  'lightweight-charts/dist/lightweight-charts.production.mjs': [
    // Our colours are all rgb() or hex, which need no trip through the host's body to be read.
    [/document\.body\.(append|remove)Child\(\w+\),(?=\w+\.style\.color=|\w+\}\()/g, ''],
    [/window\.getComputedStyle\((\w+)\)\.color/g, '$1.style.color'],
    // The logo is turned off: the timeline credits TradingView with a link of its own.
    [/this\.\w+(?=&&\([^;]{0,40}createElement\("style"\))/g, 'false'],
  ],
  '@nanostores/react/index.js': [['keys?.length > 0', 'false']],
}

function cutsFor(id: string): Cut[] | undefined {
  const file = id.split('/node_modules/').at(-1) ?? ''
  const isNamed = (name: string): boolean => new RegExp(`^${name.replace('*', '\\w+')}$`).test(file)
  return Object.entries(CUTS).find(([name]) => isNamed(name))?.[1]
}

export const trimLibraries: Plugin = {
  name: 'trim-libraries',
  apply: (config, { command }) => command === 'build' && !config.build?.ssr,
  enforce: 'pre',
  transform(code, id) {
    const cuts = cutsFor(id)
    if (!cuts) return null
    const source = new MagicString(code)
    for (const [found, replacement] of cuts) {
      const isThere = typeof found === 'string' ? code.includes(found) : code.search(found) >= 0
      if (!isThere) this.error(`${id} no longer has ${found}. Update trim-libraries.ts.`)
      source.replaceAll(found, replacement)
    }
    return { code: source.toString(), map: source.generateMap({ hires: 'boundary' }).toString() }
  },
}
