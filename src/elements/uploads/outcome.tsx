import type { ReactElement } from 'react'
import { msg, plural, type Message } from '../../core/i18n/message.ts'
import type { Upload, UploadResult } from '../../core/wire/uploads.ts'
import { useTranslate } from '../kit/base/hooks.ts'
import { folding } from '../kit/theme/folding.ts'
import { textSize, token } from '../kit/theme/tokens.ts'

/** One line on what came of an upload. A string is the server's own text. */
export function outcomeOf({ kind, status, result, duplicate_of, error }: Upload): Message | string {
  if (status === 'failed') return error ?? msg('The file could not be read.')
  if (duplicate_of) return msg('The same as {name}, so nothing was added.', { name: duplicate_of })
  if (!result) return msg('In progress…')
  if (kind === 'log' && result.events === 0) return msg('No traffic was found in this log.')
  const threats = plural(result.matches, { one: '# threat contact', other: '# threat contacts' })
  if (kind === 'log') {
    const events = plural(result.events, { one: '# event', other: '# events' })
    return msg('{events}, {threats}', { events, threats })
  }
  const indicators = plural(result.indicators, { one: '# indicator', other: '# indicators' })
  return msg('{indicators}, {threats} in earlier traffic', { indicators, threats })
}

export function Rejections({
  result,
  open,
}: {
  result: UploadResult | null
  open?: boolean
}): ReactElement | null {
  const t = useTranslate()
  if (!result?.rejected) return null
  const unlisted = result.rejected - result.rejections.length
  return (
    <details part="rejections" open={open} css={[folding, { fontSize: textSize(13) }]}>
      <summary css={{ paddingBlock: 3, color: token.warning, cursor: 'pointer' }}>
        {t(plural(result.rejected, { one: '# line was rejected', other: '# lines were rejected' }))}
      </summary>
      <ul css={{ paddingInlineStart: 16, color: token.textMuted }}>
        {result.rejections.map((rejection, index) => (
          <li key={index}>{t('Line {line}: {reason}', rejection)}</li>
        ))}
        {unlisted > 0 && <li>{t('And {count} more', { count: unlisted })}</li>}
      </ul>
    </details>
  )
}
