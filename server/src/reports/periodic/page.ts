import type { Message } from '../../../../src/contract/i18n/message.ts'
import { escapeHtml } from '../../platform/http/escape-html.ts'
import { translate } from '../../platform/http/translation.ts'
import { oneLine, supportNote, type Letterhead } from '../../platform/mail/compose.ts'
import type { Report } from './wording.ts'

const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"

const STYLES = `
body { max-width: 720px; margin: auto; padding: 32px 20px; background: #fff; color: #161922; font: 16px/1.55 system-ui, sans-serif; overflow-wrap: anywhere }
header { display: flex; align-items: center; gap: 12px; padding-bottom: 16px; border-bottom: 3px solid var(--accent); font-size: 20px; font-weight: 600 }
header img { max-width: 200px; max-height: 48px }
h1 { margin: 28px 0 16px; font-size: 26px; line-height: 1.25 }
h2 { margin: 32px 0 8px; color: var(--accent); font-size: 19px; break-after: avoid }
p { margin: 10px 0; break-inside: avoid }
.verdict { padding: 16px; border-left: 6px solid; border-radius: 6px; font-size: 19px; font-weight: 600 }
.good { background: #eaf6f0; color: #146e45 }
.warning { background: #fdf4e2; color: #7a4c00 }
.bad { background: #fdeced; color: #a81f2c }
footer { margin-top: 32px; padding-top: 8px; border-top: 1px solid #e3e5ea; color: #5a6171; font-size: 14px }
@page { margin: 20mm }
@media print { body { padding: 0; font-size: 11pt } }`

/** One file that loads nothing and prints as it is. */
export function reportPage(report: Report, letterhead: Letterhead, language: string): string {
  const { name, accent = '#4a48d4', supportEmail, logo } = letterhead
  const text = (...messages: Message[]): string =>
    escapeHtml(oneLine(messages.map((message) => translate(language, message)).join(' ')))
  const image = logo ? `<img src="data:${logo.type};base64,${logo.base64}" alt="">` : ''
  const notes = [report.note, ...(supportEmail ? [supportNote(supportEmail)] : [])]
  return [
    `<!doctype html><html lang="${escapeHtml(language)}"><head><meta charset="utf-8">`,
    `<meta http-equiv="Content-Security-Policy" content="${POLICY}">`,
    '<meta name="viewport" content="width=device-width">',
    `<title>${text(report.title)}</title>`,
    `<style>:root { --accent: ${accent} }${STYLES}</style></head><body>`,
    `<header>${image}${escapeHtml(name)}</header>`,
    `<main><h1>${text(report.title)}</h1>`,
    `<p class="verdict ${report.tone}">${text(report.verdict)}</p>`,
    ...report.sections.flatMap(({ heading, paragraphs }) => [
      `<h2>${text(heading)}</h2>`,
      ...paragraphs.map((sentences) => `<p>${text(...sentences)}</p>`),
    ]),
    `</main><footer>${notes.map((note) => `<p>${text(note)}</p>`).join('')}</footer>`,
    '</body></html>\n',
  ].join('\n')
}
