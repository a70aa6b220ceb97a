import { msg, type Message } from '../../../../src/contract/i18n/message.ts'
import { escapeHtml } from '../http/escape-html.ts'
import { translate } from '../http/translation.ts'

/** Under whose name a mail goes out: the operator's, or a provider's. */
export interface Letterhead {
  name: string
  /** White text can be read on it. */
  accent?: string
  supportEmail?: string
  logo?: { type: string; base64: string }
}

export interface Section {
  heading: Message
  /** Several messages make one paragraph. */
  paragraphs: Message[][]
}

/** In any of its messages, `{brand}` becomes the letterhead's name. */
export interface Mail {
  to: string
  /** Whose provider's brand it bears: by default the recipient's company's. Null for the operator's. */
  companyId?: number | null
  language: string
  subject: Message
  paragraphs: Message[]
  sections?: Section[]
  action?: { label: Message; url: string }
  /** Small print, after the action. */
  notes?: Message[]
  /** Mails with one `id` are replies to the first of them. */
  thread?: { id: string; isFirst: boolean }
}

export interface ComposedMail {
  to: string
  language: string
  subject: string
  text: string
  html: string
  thread?: Mail['thread']
  /** Set under a provider's brand. */
  senderName?: string
  replyTo?: string
  logo?: Letterhead['logo']
}

export const LOGO_ID = 'logo@sonde'

const STYLES = {
  body: 'margin:0;padding:24px;background:#f5f6f8;color:#171a21;font:16px/1.5 system-ui,sans-serif',
  card: 'max-width:480px;margin:auto;padding:32px;background:#fff;border-radius:12px',
  brand: 'margin:0 0 24px;font-weight:600',
  heading: 'margin:0;font-size:22px;line-height:1.25',
  logo: 'display:block;max-width:200px;height:40px;object-fit:contain;margin-bottom:8px',
  section: 'margin:24px 0 0;font-size:18px',
  button:
    'display:inline-block;padding:10px 20px;border-radius:8px;color:#fff;text-decoration:none',
  note: 'color:#555c69;font-size:14px;overflow-wrap:anywhere',
}

function tag(name: string, style: string | undefined, text: string): string {
  return `<${name}${style ? ` style="${style}"` : ''}>${escapeHtml(text)}</${name}>`
}

/** A name with line breaks or direction overrides could otherwise pass for our own words. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]+/gu, ' ')
}

export function supportNote(email: string): Message {
  return msg('Questions? Write to {email}', { email })
}

/** Gives the same words as plain text and as HTML that loads nothing. */
export function composeMail(mail: Mail, operator: string, provider?: Letterhead): ComposedMail {
  const { to, language, thread } = mail
  const { name: brand = operator, accent = '#171a21', supportEmail, logo } = provider ?? {}
  const localize = (message: Message): string =>
    oneLine(translate(language, { ...message, values: { ...message.values, brand } }))
  const subject = localize(mail.subject)
  const paragraphs = mail.paragraphs.map(localize)
  const sections = (mail.sections ?? []).map((section) => ({
    heading: localize(section.heading),
    lines: section.paragraphs.map((sentences) => sentences.map(localize).join(' ')),
  }))
  const support = supportEmail ? [supportNote(supportEmail)] : []
  const notes = [...(mail.notes ?? []), ...support].map(localize)
  const links = mail.action ? [{ label: localize(mail.action.label), url: mail.action.url }] : []

  const text = [
    ...paragraphs,
    ...sections.flatMap(({ heading, lines }) => [heading.toUpperCase(), ...lines]),
    ...links.map(({ label, url }) => `${label}:\n${url}`),
    ...notes,
    brand,
  ]
  const html = [
    `<!doctype html><html lang="${escapeHtml(language)}">`,
    '<head><meta charset="utf-8"><meta name="viewport" content="width=device-width">',
    `${tag('title', undefined, subject)}</head>`,
    `<body style="${STYLES.body}"><div style="${STYLES.card}">`,
    ...(logo ? [`<img src="cid:${LOGO_ID}" alt="" height="40" style="${STYLES.logo}">`] : []),
    tag('p', STYLES.brand, brand),
    tag('h1', STYLES.heading, subject),
    ...paragraphs.map((paragraph) => tag('p', undefined, paragraph)),
    ...sections.flatMap(({ heading, lines }) => [
      tag('h2', STYLES.section, heading),
      ...lines.map((line) => tag('p', undefined, line)),
    ]),
    ...links.flatMap(({ label, url }) => [
      `<p><a href="${escapeHtml(url)}" style="${STYLES.button};background:${accent}">${escapeHtml(label)}</a></p>`,
      tag('p', STYLES.note, url),
    ]),
    ...notes.map((note) => tag('p', STYLES.note, note)),
    '</div></body></html>',
  ]
  // A reply quotes the mail, and would hand the provider a link that opens the account.
  const replyTo = links.some(({ url }) => url.includes('_token=')) ? undefined : supportEmail
  const bodies = { text: `${text.join('\n\n')}\n`, html: html.join('\n') }
  return { to, language, thread, subject, ...bodies, senderName: provider?.name, replyTo, logo }
}
