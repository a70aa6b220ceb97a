import { useStore } from '@nanostores/react'
import { useState, type ReactElement } from 'react'
import { msg, type Message } from '../../core/i18n/message.ts'
import { CONTACT_TYPES, type ContactType } from '../../core/rules/threats.ts'
import type { Uploads } from '../../core/uploads/uploads.ts'
import { UPLOAD_KINDS, type UploadKind } from '../../core/wire/uploads.ts'
import { useSession, useTranslate } from '../kit/base/hooks.ts'
import { FilePicker } from '../kit/controls/file-picker.tsx'
import { Stack } from '../kit/controls/layout.tsx'
import { Segmented } from '../kit/controls/segmented.tsx'
import { Select } from '../kit/controls/select.tsx'
import { TimeZoneSelect } from '../kit/settings/choices.tsx'

const KINDS: Record<UploadKind, Record<'name' | 'prompt' | 'hint', Message>> = {
  log: {
    name: msg('Log'),
    prompt: msg('Choose a log file'),
    hint: msg('A DNS, proxy or firewall log, CSV or a packet capture, plain or gzipped.'),
  },
  indicators: {
    name: msg('Indicator list'),
    prompt: msg('Choose an indicator list'),
    hint: msg('Domains, addresses or URLs: one on each line, or CSV.'),
  },
}

const TYPE_NAMES: Record<ContactType, Message> = {
  Malware: msg('Malware'),
  DGA: msg('DGA'),
  C2C: msg('C&C'),
  Mining: msg('Mining'),
  Spam: msg('Spam'),
  Anonymizer: msg('Anonymizer'),
  Phishing: msg('Phishing'),
  'Network Scan': msg('Network Scan'),
}

export function UploadForm({ uploads, busy }: { uploads: Uploads; busy: boolean }): ReactElement {
  const t = useTranslate()
  const [kind, setKind] = useState<UploadKind>('log')
  const [threatType, setThreatType] = useState<ContactType>('Malware')
  const company = useStore(useSession().$company)
  const [timeZone, setTimeZone] = useState<string>()
  return (
    <Stack>
      <Segmented
        label={t('Kind of file')}
        options={UPLOAD_KINDS.map((value) => ({ value, label: t(KINDS[value].name) }))}
        value={kind}
        onChange={setKind}
      />
      {kind === 'log' && (
        <TimeZoneSelect
          hint={t('Used where the log names none.')}
          value={timeZone ?? company?.time_zone ?? 'UTC'}
          onChange={(event) => setTimeZone(event.target.value)}
        />
      )}
      {kind === 'indicators' && (
        <Select
          label={t('Threat type, where the list names none')}
          options={CONTACT_TYPES.map((value) => ({ value, label: t(TYPE_NAMES[value]) }))}
          value={threatType}
          onChange={(event) => setThreatType(event.target.value as ContactType)}
        />
      )}
      <FilePicker
        label={t(KINDS[kind].prompt)}
        hint={t(KINDS[kind].hint)}
        disabled={busy}
        onFiles={([file]) => file && void uploads.send(file, { kind, threatType, timeZone })}
      />
    </Stack>
  )
}
