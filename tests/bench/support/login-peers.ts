import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../../../scripts/build/element-folders.ts'
import { bundleApp } from './react-app.ts'

const FOLDER = join(ROOT, '.cache/login-peers')
const VERSIONS = {
  '@teamhanko/hanko-elements': '2.7.0',
  '@okta/okta-signin-widget': '7.49.0',
  'auth0-lock': '14.3.0',
}

export interface Widget {
  name: string
  /** The page's body. */
  html: string
  /** Bodies by path: the widget's files, and the answers to its start-up calls. */
  files: Record<string, string>
}

const installed = (path: string) => join(FOLDER, 'node_modules', path)
const read = (path: string) => readFileSync(installed(path), 'utf8')

function install() {
  const isThere = ([name, version]: [string, string]) =>
    existsSync(installed(name)) && JSON.parse(read(`${name}/package.json`)).version === version
  if (Object.entries(VERSIONS).every(isThere)) return
  console.log(`Installing the peers into ${FOLDER}`)
  mkdirSync(FOLDER, { recursive: true })
  writeFileSync(join(FOLDER, 'package.json'), JSON.stringify({ dependencies: VERSIONS }))
  const flags = ['--prefix', FOLDER, '--ignore-scripts', '--no-audit', '--no-fund']
  execFileSync('npm', ['install', ...flags], { cwd: FOLDER, stdio: 'inherit' })
}

function hanko(): Widget {
  const action = 'continue_with_login_identifier'
  const inputs = { email: { name: 'email', type: 'email', required: true } }
  const actions = { [action]: { action, href: '/login', inputs } }
  return {
    name: `Hanko ${VERSIONS['@teamhanko/hanko-elements']}`,
    html: `<hanko-login></hanko-login><script type="module">
      import { register } from '/hanko.js'
      register(location.origin)</script>`,
    files: {
      '/hanko.js': read('@teamhanko/hanko-elements/dist/elements.js'),
      '/sessions/validate': JSON.stringify({ is_valid: false }),
      '/login': JSON.stringify({ name: 'login_init', status: 200, payload: {}, actions }),
    },
  }
}

/** The classic build is its smallest. */
function okta(): Widget {
  return {
    name: `Okta ${VERSIONS['@okta/okta-signin-widget']}`,
    html: `<link rel="stylesheet" href="/okta.css"><div id="login"></div>
      <script src="/okta.js"></script><script>
      new OktaSignIn({ baseUrl: location.origin, useClassicEngine: true })
        .renderEl({ el: '#login' }, () => {})</script>`,
    files: {
      '/okta.js': read('@okta/okta-signin-widget/dist/js/okta-sign-in.classic.min.js'),
      '/okta.css': read('@okta/okta-signin-widget/dist/css/okta-sign-in.min.css'),
    },
  }
}

/** Its package has no browser build, so it is bundled as an app would. */
async function auth0(): Promise<Widget> {
  const [bundle] = await bundleApp(
    'auth0',
    `import { Auth0Lock } from ${JSON.stringify(installed('auth0-lock/lib/index.js'))}
    new Auth0Lock('bench', location.origin, {
      container: 'login', configurationBaseUrl: location.origin, rememberLastLogin: false, avatar: null,
    }).show()`,
  )
  const client = { id: 'bench', strategies: [{ name: 'auth0', connections: [{ name: 'users' }] }] }
  return {
    name: `Auth0 Lock ${VERSIONS['auth0-lock']}`,
    html: `<div id="login"></div><script>window.global = window</script>
      <script type="module" src="/auth0.js"></script>`,
    files: {
      '/auth0.js': bundle.code,
      '/client/bench.js': `Auth0.setClient(${JSON.stringify(client)})`,
      '/usernamepassword/challenge': JSON.stringify({ required: false }),
    },
  }
}

export async function loginPeers() {
  install()
  return [hanko(), okta(), await auth0()]
}
