import { describeContact, findColumns } from '../columns.ts'
import type { LogFormat } from '../log-format.ts'
import { jsonRecord, MALFORMED_JSON } from '../record.ts'
import { rowEvent } from '../row-event.ts'

export const format: LogFormat = {
  id: 'jsonl',
  title: 'JSON Lines',
  generic: true,

  recognises: ({ message }) =>
    describeContact(findColumns([...(jsonRecord(message)?.keys() ?? [])])),

  createParser: ({ emit, readTime }) => ({
    claims: ({ message }) => message === ']',

    parse({ message }) {
      const record = jsonRecord(message)
      if (!record) return message.startsWith('{') ? MALFORMED_JSON : 'ignored'
      const columns = findColumns([...record.keys()])
      const values = [...record.values()]
      const event = rowEvent((column) => values[columns.get(column) ?? -1], readTime)
      if ('id' in event) return event
      emit(event)
      return 'event'
    },
  }),
}
