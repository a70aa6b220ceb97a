import { isIP } from 'node:net'
import type { SendMailOptions } from 'nodemailer'
import type { JobKind } from '../jobs/kind.ts'
import { providerSettings } from '../settings/branding.ts'
import type { Settings } from '../settings/settings.ts'
import { LOGO_ID, type ComposedMail } from './compose.ts'
import { mailSettings, type Sender } from './settings.ts'

function senderOf(settings: Settings): Sender {
  const { hostname } = new URL(settings.publicUrl)
  const domain = isIP(hostname) || hostname.startsWith('[') ? 'localhost' : hostname
  const { sender } = settings.read(mailSettings)
  return {
    name: sender?.name || settings.read(providerSettings).name,
    address: sender?.address ?? `no-reply@${domain}`,
  }
}

export const delivery: JobKind<ComposedMail> = {
  name: 'mail',
  concurrency: 4,
  timeoutMs: 60_000,
  // About a month, so that a relay's fault outlasts nobody's holiday.
  maxAttempts: 810,

  async run({ to, language, subject, text, html, thread, senderName, replyTo, logo }, attempt) {
    const { settings, log } = attempt.services
    const from = senderOf(settings)
    const messageId = (id: string): string => `<${id}@${from.address.split('@')[1]}>`
    const parent = thread && !thread.isFirst ? messageId(thread.id) : undefined
    const message: SendMailOptions = {
      // The address stays the operator's, for which the relay may send.
      from: { ...from, name: senderName ?? from.name },
      replyTo: replyTo && { name: '', address: replyTo },
      // As an object, so that it is never read as a list.
      to: { name: '', address: to },
      subject,
      text,
      html,
      messageId: messageId(thread?.isFirst ? thread.id : attempt.jobId),
      inReplyTo: parent,
      references: parent,
      attachments: logo && [
        { cid: LOGO_ID, contentType: logo.type, content: logo.base64, encoding: 'base64' },
      ],
      headers: { 'Auto-Submitted': 'auto-generated', 'Content-Language': language },
    }
    const { sendOverSmtp, writeToOutbox } = await import('./transports.ts')
    const { smtpUrl } = settings.read(mailSettings)
    if (smtpUrl) return sendOverSmtp(smtpUrl, message, attempt)
    const path = await writeToOutbox(message, attempt)
    log.info(`Mail to ${to} was written to ${path}, because SONDE_SMTP_URL is not set.`)
  },
}
