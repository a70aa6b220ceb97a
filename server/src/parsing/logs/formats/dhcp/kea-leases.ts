import { msg } from '../../../../../../src/contract/i18n/message.ts'
import { cellsOf } from '../../../files/csv.ts'
import { HEADER } from '../../../files/skips.ts'
import { MALFORMED_RECORD } from '../../contact.ts'
import { NO_LEASE, readLease } from '../../dhcp-lease.ts'
import type { LineParser, LogFormat, ParserContext } from '../../log-format.ts'

const COLUMNS = /^"?address"?([,;\t|])"?(?:hwaddr|duid)\b.*\bvalid_lifetime\b/i
const ROW = /^"?[\da-f]*[.:][\da-f.:]+"?[,;\t|]/i
const NUMBER = /^\d+$/
const DECLINED = '1'
const RELEASED = '3'
const DELEGATED_PREFIX = '2'

function createParser(context: ParserContext): LineParser {
  let header: { delimiter: string; names: string[] } | undefined

  return {
    claims: ({ line }) => !!header && ROW.test(line),

    parse({ line }) {
      const delimiter = COLUMNS.exec(line)?.[1]
      if (delimiter) {
        header = { delimiter, names: cellsOf(line.toLowerCase(), delimiter) ?? [] }
        return HEADER
      }
      if (!header || !ROW.test(line)) return 'ignored'
      const { names } = header
      const cells = cellsOf(line, header.delimiter) ?? []
      if (cells.length <= names.indexOf('hostname') || cells.length > names.length) {
        return msg('The row does not have one cell for each column.')
      }
      const cell = (name: string): string => cells[names.indexOf(name)] ?? ''
      const [expire, lifetime, state] = [cell('expire'), cell('valid_lifetime'), cell('state')]
      if (!NUMBER.test(expire) || !NUMBER.test(lifetime)) return MALFORMED_RECORD
      if (state === DECLINED || cell('lease_type') === DELEGATED_PREFIX) return NO_LEASE
      // A deleted lease is written again with no lifetime, but dated at its last renewal. As a
      // release, it would take from the machine all that it did since then.
      if (Number(lifetime) === 0) return NO_LEASE
      return readLease(context, {
        time: (Number(expire) - Number(lifetime)) * 1000,
        ends: Number(expire) * 1000,
        address: cell('address'),
        mac: cell('hwaddr'),
        name: cell('hostname').replaceAll('&#x2c', ','),
        isRelease: state === RELEASED,
      })
    },
  }
}

export const format: LogFormat = {
  id: 'kea-leases',
  title: 'Kea leases',
  recognises: ({ line }) => COLUMNS.test(line),
  createParser,
}
