import type { Message } from '../../../../src/contract/i18n/message.ts'
import { escapeHtml } from '../http/escape-html.ts'
import { translate } from '../http/translation.ts'

export interface Mail {
  to: string
  language: string
  subject: Message
  paragraphs: Message[]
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
}

const STYLES = {
  body: 'margin:0;padding:24px;background:#f5f6f8;color:#171a21;font:16px/1.5 system-ui,sans-serif',
  card: 'max-width:480px;margin:auto;padding:32px;background:#fff;border-radius:12px',
  brand: 'margin:0 0 24px;font-weight:600',
  heading: 'margin:0;font-size:22px;line-height:1.25',
  button:
    'display:inline-block;padding:10px 20px;border-radius:8px;background:#171a21;color:#fff;text-decoration:none',
  note: 'color:#555c69;font-size:14px;overflow-wrap:anywhere',
}

function tag(name: string, style: string | undefined, text: string): string {
  return `<${name}${style ? ` style="${style}"` : ''}>${escapeHtml(text)}</${name}>`
}

/** A name with line breaks or direction overrides could otherwise pass for our own words. */
function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]+/gu, ' ')
}

/** Gives the same words as plain text and as HTML that loads nothing. */
export function composeMail(mail: Mail, brand: string): ComposedMail {
  const { to, language, thread } = mail
  const localize = (message: Message): string => oneLine(translate(language, message))
  const subject = localize(mail.subject)
  const paragraphs = mail.paragraphs.map(localize)
  const notes = (mail.notes ?? []).map(localize)
  const links = mail.action ? [{ label: localize(mail.action.label), url: mail.action.url }] : []

  const text = [
    ...paragraphs,
    ...links.map(({ label, url }) => `${label}:\n${url}`),
    ...notes,
    brand,
  ]
  const html = [
    `<!doctype html><html lang="${escapeHtml(language)}">`,
    '<head><meta charset="utf-8"><meta name="viewport" content="width=device-width">',
    `${tag('title', undefined, subject)}</head>`,
    `<body style="${STYLES.body}"><div style="${STYLES.card}">`,
    tag('p', STYLES.brand, brand),
    tag('h1', STYLES.heading, subject),
    ...paragraphs.map((paragraph) => tag('p', undefined, paragraph)),
    ...links.flatMap(({ label, url }) => [
      `<p><a href="${escapeHtml(url)}" style="${STYLES.button}">${escapeHtml(label)}</a></p>`,
      tag('p', STYLES.note, url),
    ]),
    ...notes.map((note) => tag('p', STYLES.note, note)),
    '</div></body></html>',
  ]
  return { to, language, thread, subject, text: `${text.join('\n\n')}\n`, html: html.join('\n') }
}
