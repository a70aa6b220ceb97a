import { writeFileSync } from 'node:fs'
import type { Reporter, TestResult, TestSuiteResult } from '@web/test-runner'
import { join } from 'node:path'
import { build, type Rolldown } from 'vite'
import { createPartner } from './partner.ts'
import { startProduct, type Product } from './product.ts'

/** Keeps a server running for as long as the test runner does. */
export function runProduct(pageOrigin: string) {
  let product: Product | undefined
  let mint: Promise<() => Promise<{ msp_auth_token: string }>> | undefined

  async function superviseCustomer() {
    const partner = await createPartner(product!)
    const customer = await partner.addCompany()
    return () => partner.mint(customer)
  }

  async function managerAccount() {
    const partner = await createPartner(product!)
    await partner.addCompany()
    const { email, password, company } = partner.manager
    return JSON.stringify({ email, password, company })
  }

  return {
    name: 'run-product',
    /** Stands where a partner's back end would, for pages that use `getToken`. */
    async serve({ path }: { path: string }) {
      if (path === '/manager-account') return managerAccount()
      if (!path.startsWith('/msp-token/')) return
      return (await (await (mint ??= superviseCustomer()))()).msp_auth_token
    },
    url: () => product?.url,
    async serverStart() {
      product = await startProduct({ SONDE_ALLOWED_ORIGINS: pageOrigin })
    },
    serverStop: () => product?.stop(),
  }
}

/** Serves each test file as one bundle. Views are left out: they come from the server. */
export const bundleTests = {
  name: 'bundle-tests',
  async serve({ path }: { path: string }) {
    if (!path.endsWith('.test.ts')) return
    const [{ output }] = (await build({
      configFile: false,
      publicDir: false,
      logLevel: 'error',
      define: { 'process.env.NODE_ENV': '"test"' },
      build: {
        write: false,
        minify: false,
        target: 'es2022',
        lib: { entry: join(process.cwd(), path), formats: ['es'] },
        rolldownOptions: { external: /\/view\.tsx$/, output: { codeSplitting: false } },
      },
    })) as Rolldown.RolldownOutput[]
    return { body: output[0].code, type: 'js' }
  },
}

function testsOf(suite?: TestSuiteResult): TestResult[] {
  return suite ? [...suite.tests, ...suite.suites.flatMap(testsOf)] : []
}

/** Leaves the results where `npm test` reads them, in the shape of vitest's report. */
export const countsReporter: Reporter = {
  onTestRunFinished({ sessions }) {
    const file = process.env.TEST_REPORT_FILE
    if (!file) return
    const tests = sessions.flatMap(({ testResults }) => testsOf(testResults))
    const numPassedTests = tests.filter(({ passed }) => passed).length
    const numFailedTests = tests.filter(({ passed, skipped }) => !passed && !skipped).length
    const assertionResults = tests.map(({ name, error }) => ({
      fullName: name,
      failureMessages: error ? [error.message] : [],
    }))
    const testResults = [{ assertionResults }]
    writeFileSync(file, JSON.stringify({ numPassedTests, numFailedTests, testResults }))
  },
}
