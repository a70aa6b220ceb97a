import reactHooks from 'eslint-plugin-react-hooks'
import { defineConfig, globalIgnores } from 'eslint/config'
import typescript from 'typescript-eslint'

const SOURCE = ['{src,demo,server/src,scripts}/**/*.{ts,tsx}']

const SERVER = { regex: '^(\\.\\./)+server/', message: 'Browser code never imports the server.' }
const DEMO = { regex: '^(\\.\\./)+demo/', message: 'Nothing imports the portal.' }
const ELEMENTS = { regex: '^(\\.\\./)+(src/)?elements/', message: 'Only demo imports elements.' }
const VIEWS = {
  regex: '^(react|react-dom|@emotion/.+|@lingui/react|@nanostores/react|@r2wc/.+)($|/)',
  message: 'Only elements use React.',
}
const CORE_INTERNALS = {
  regex: '^(\\.\\./)+src/core/(?!wire/|rules/|i18n/(message|languages)\\.ts)',
  message: 'The server imports only wire schemas and pure rules from core.',
}
const ELEMENT_INTERNALS = {
  regex: '^(\\.\\./)+src/elements/(?!kit/theme/|index\\.ts)',
  message: 'The portal uses the tags, as a partner does.',
}

const BROWSER_GLOBALS = [
  'window',
  'document',
  'navigator',
  'location',
  'localStorage',
  'sessionStorage',
  'fetch',
  'WebSocket',
  'BroadcastChannel',
]

function forbidImports(files, patterns) {
  return { files: [files], rules: { 'no-restricted-imports': ['error', { patterns }] } }
}

export default defineConfig(
  globalIgnores(['**/dist', 'server/public', '.cache', '.sonde']),
  typescript.configs.recommended,
  {
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/no-unused-vars': [
        'error',
        { argsIgnorePattern: '^_', ignoreRestSiblings: true },
      ],
    },
  },
  {
    files: SOURCE,
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  {
    files: ['src/elements/**/*.{ts,tsx}'],
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
  {
    // Chai states some expectations as properties.
    files: ['tests/elements/**'],
    rules: { '@typescript-eslint/no-unused-expressions': 'off' },
  },

  // Imports run one way: demo → elements → core ← server.
  forbidImports('demo/**', [SERVER, VIEWS, ELEMENT_INTERNALS]),
  forbidImports('src/elements/**', [SERVER, DEMO]),
  forbidImports('src/core/**', [SERVER, DEMO, ELEMENTS, VIEWS]),
  forbidImports('server/src/**', [DEMO, ELEMENTS, VIEWS, CORE_INTERNALS]),
  {
    files: ['src/core/**'],
    rules: {
      'no-restricted-globals': [
        'error',
        ...BROWSER_GLOBALS.map((name) => ({
          name,
          message: 'Core takes this from its environment.',
        })),
      ],
    },
  },
)
