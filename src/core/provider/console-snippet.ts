import { markupValue } from './playground/escaping.ts'

const CONSOLE = [
  '<sonde-company-banner></sonde-company-banner>',
  '<sonde-dashboard></sonde-dashboard>',
  '<sonde-incident-queue></sonde-incident-queue>',
]

function page(apiBase: string, tags: string[], script: string[]): string {
  return [
    `<script type="module" src=${markupValue(`${apiBase}/embed/sonde.js`)}></script>`,
    '<sonde-session id="sonde">',
    ...tags.map((tag) => `  ${tag}`),
    '</sonde-session>',
    ...script,
  ].join('\n')
}

/** A provider's console that needs no back end: technicians sign in on the page. */
export function loginSnippet(apiBase: string): string {
  return page(apiBase, ['<sonde-login layout="card"></sonde-login>', ...CONSOLE], [])
}

/** The same for a console with a sign-in of its own. */
export function tokenSnippet(apiBase: string): string {
  return page(apiBase, CONSOLE, [
    '<script>',
    "  document.getElementById('sonde').getToken = async () => {",
    "    const response = await fetch('/sonde-token', { method: 'POST' })",
    '    return (await response.json()).msp_auth_token',
    '  }',
    '</script>',
  ])
}

/** What that console's back end answers `/sonde-token` with. */
export function tokenCommand(apiUrl: string): string {
  return [
    `curl ${apiUrl}/partner/tokens \\`,
    `  -H "Authorization: Bearer $PARTNER_KEY" -H 'Content-Type: application/json' \\`,
    `  -d '{"technician": "support@partner.example", "embedded": true}'`,
  ].join('\n')
}
