import reactHooks from 'eslint-plugin-react-hooks'
import { defineConfig, globalIgnores } from 'eslint/config'
import typescript from 'typescript-eslint'
import { scopedSql } from './scripts/lint/scoped-sql.js'

const SOURCE = ['{src,demo,server/src,scripts}/**/*.{ts,tsx}']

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
  {
    files: ['server/src/**'],
    ignores: ['server/src/app/migrations/**'],
    plugins: { sonde: { rules: { 'scoped-sql': scopedSql } } },
    rules: {
      'sonde/scoped-sql': 'error',
      '@typescript-eslint/no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              group: ['@aws-sdk/*'],
              allowTypeImports: true,
              message: 'Load it with import() on first use. Most servers never need it.',
            },
          ],
        },
      ],
    },
  },
  {
    files: ['server/src/**'],
    ignores: ['server/src/platform/database/across-companies.ts'],
    rules: {
      'no-restricted-properties': [
        'error',
        {
          property: 'withoutPlugins',
          message: 'It drops the company filter. Use acrossCompanies.',
        },
      ],
    },
  },
  {
    files: ['src/{contract,core}/**'],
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
