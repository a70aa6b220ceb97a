export function eml(body: string, headers: Record<string, string> = {}) {
  const all = {
    From: 'sender@example.org',
    Subject: 'Invoice',
    Date: 'Wed, 5 Mar 2025 10:00:00 +0000',
    ...headers,
  }
  const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}`)
  return [...lines, '', body, ''].join('\r\n')
}

export function forwarded(message: string) {
  return eml(message, {
    From: 'reader@example.com',
    Subject: 'Fwd',
    Date: 'Thu, 6 Mar 2025 10:00:00 +0000',
    'Content-Type': 'message/rfc822',
  })
}

export function mbox(...messages: string[]) {
  return messages
    .map((message) => `From MAILER-DAEMON Wed Mar  5 10:00:00 2025\n${message}\n`)
    .join('')
}
