import { msg } from '../../../../src/contract/i18n/message.ts'
import { translate } from '../../platform/http/translation.ts'
import type { AlertEvent } from '../alerts/events.ts'
import { clip, inert } from '../alerts/inert.ts'
import { eventWording } from '../alerts/wording.ts'

/** Slack refuses a longer header. */
const TITLE_LENGTH = 150
/** Keeps a Slack section under its 3,000 characters, and a Teams message under its 28 KB. */
const LINE_LENGTH = 1500
const SECTION_LENGTH = 3000

interface Words {
  title: string
  lines: string[]
  open: string
}

function wordsOf(event: AlertEvent, language: string): Words {
  const { subject, paragraphs } = eventWording(event)
  return {
    title: clip(translate(language, subject), TITLE_LENGTH),
    lines: paragraphs.map((line) => clip(translate(language, line), LINE_LENGTH)),
    open: translate(language, msg('See the details')),
  }
}

/** For an incoming webhook. Only the link is mrkdwn, and it holds nobody else's text. */
export function slackMessage(event: AlertEvent, link: string, language: string): object {
  const { title, lines, open } = wordsOf(event, language)
  const plain = (text: string): object => ({ type: 'plain_text', text, emoji: false })
  const escape = (text: string): string => text.replaceAll('&', '&amp;')
  return {
    // What a notification shows.
    text: escape(`${inert(event.data.company.name)}: ${title}`),
    mrkdwn: false,
    unfurl_links: false,
    blocks: [
      { type: 'header', text: plain(title) },
      { type: 'section', text: plain(clip(lines.join('\n'), SECTION_LENGTH)) },
      {
        type: 'section',
        text: { type: 'mrkdwn', text: `<${escape(link)}|${open}>`, verbatim: true },
      },
    ],
  }
}

/** For a Workflows webhook. A TextBlock or a fact would be read as Markdown, and a TextRun is not. */
export function teamsMessage(event: AlertEvent, link: string, language: string): object {
  const { title, lines, open } = wordsOf(event, language)
  const block = (text: string, style?: object): object => ({
    type: 'RichTextBlock',
    inlines: [{ type: 'TextRun', text, ...style }],
  })
  const content = {
    $schema: 'http://adaptivecards.io/schemas/adaptive-card.json',
    type: 'AdaptiveCard',
    version: '1.2',
    body: [block(title, { weight: 'Bolder', size: 'Medium' }), ...lines.map((line) => block(line))],
    actions: [{ type: 'Action.OpenUrl', title: open, url: link }],
  }
  return {
    type: 'message',
    attachments: [
      { contentType: 'application/vnd.microsoft.card.adaptive', contentUrl: null, content },
    ],
  }
}
