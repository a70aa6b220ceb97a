import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import type { Entry } from '../../../core/threats/assistant/history.ts'
import { dateFormat } from '../../../core/format/date-format.ts'
import { useLanguage, useSession, useTranslate } from '../../runtime/hooks.ts'
import { Badge } from '../../ui/controls/badge.tsx'
import { Row } from '../../ui/controls/layout.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { useMoment } from '../../ui/settings/use-moment.ts'
import { answer, exchange } from './styles.ts'

/** A question and its answer. The answer is only ever text: no markup, links or images. */
export function Exchange({ entry }: { entry: Entry }): ReactElement {
  const t = useTranslate()
  const moment = useMoment('short')
  const timeZone = useStore(useSession().$company)?.time_zone
  const dates = dateFormat(useLanguage(), { dateStyle: 'medium', timeZone })
  const { question, source, end, error } = entry
  const { from, to } = entry.subject
  const notes = [
    from &&
      to &&
      t('About {dates}', { dates: dates.formatRange(Date.parse(from), Date.parse(to) - 1) }),
    t('Asked {time}', { time: moment(new Date(entry.at).toISOString()) }),
  ]

  return (
    <article part="exchange" aria-label={question} css={exchange}>
      <Row justify="space-between">
        <strong part="question">{question}</strong>
        {source && <Badge>{source === 'model' ? t('AI answer') : t('Built by rule')}</Badge>}
      </Row>
      {source === 'rules' && (
        <Text muted small>
          {t('No AI model is connected, so this answer is built by rule from your data.')}
        </Text>
      )}
      <Text part="answer" css={answer} muted={!entry.answer}>
        {entry.answer.trim() || t('Preparing an answer…')}
      </Text>
      {end && end !== 'complete' && (
        <Row>
          <Badge tone="warning">{t('Incomplete answer')}</Badge>
          <Text small>
            {end === 'stopped' ? t('You stopped it') : (error ?? t('The connection was lost'))}
          </Text>
        </Row>
      )}
      <Text muted small>
        {notes.filter(Boolean).join(' · ')}
      </Text>
    </article>
  )
}
