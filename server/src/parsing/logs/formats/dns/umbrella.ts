import { canonicalAddress, escapeBlanks } from '../../../events/canonical.ts'
import { recordTypeName } from '../../../events/dns-header.ts'
import type { NetworkEvent } from '../../../events/event.ts'
import { cellsOf } from '../../../files/csv.ts'
import { HEADER } from '../../../files/skips.ts'
import { splitAt } from '../../../files/split.ts'
import { actionOf, emitContact, MALFORMED_RECORD } from '../../contact.ts'
import { addAnswers } from '../../dns-exchanges.ts'
import { dnsQuery, identityOf } from '../../dns-query.ts'
import type { LogFormat, Outcome, ParserContext } from '../../log-format.ts'
import { timeOf } from '../../record.ts'

// Each version adds columns at the end. A spreadsheet may have changed the quotes and the separator.
const FIRST_CELL = /^(?:"[^"]{5,40}"|[^",;\t]{5,40})([,;\t])/
const MEANT_AS_RECORD = /^"?\d[\d/.-]{5,9}[ T][\d:.]{4,12}(?: ?[ap]m)?"?[,;\t]/i
const MEANT_AS_QUERY = /","(?:allowed|blocked|proxied)","\d+ \(/i
const AS_EXPORTED = /^(?:"(?!\s)[^"]*(?<!\s)"(?:,(?=")|$))+$/
const EMPTY_ROW = /^[",;\t]+$/
const TITLES =
  /^"?timestamp"?[,;\t]"?(?:most granular identity|policy identity(?: label)?)"?[,;\t]/i
const HAS_VERDICT = /[,;\t][ "]{0,4}(?:allowed|blocked|proxied|warn\w*|isolated)[ "]{0,4}[,;\t]/i
const VERDICT = /^(?:allowed|blocked|proxied|warn\w*|isolated)$/i
const QUERY_TYPE = /^(\d+) \(([^)]*)\)$/
const RESPONSE_CODE = /^[A-Z]{6,8}$/
const CONTENT_TYPE = /^$|^[a-z]/i
const STATUS = /^\d{0,3}$/
const MACHINE = /computer|roaming|mobile device|chromebook/i
const USER = /user/i
const MIN_DNS_CELLS = 10
const MIN_PROXY_CELLS = 14

function cellsIn(line: string): string[] | undefined {
  const delimiter = FIRST_CELL.exec(line)?.[1]
  if (!delimiter || !HAS_VERDICT.test(line)) return undefined
  // As exported, every cell is quoted, and a split is many times faster than a parser.
  if (AS_EXPORTED.test(line)) return splitAt(line.slice(1, -1), '","')
  return cellsOf(line, delimiter)?.map((cell) => cell.trim())
}

function isDns(cells: string[]): boolean {
  if (cells.length < MIN_DNS_CELLS || !VERDICT.test(cells[5] ?? '')) return false
  return cells[6] ? QUERY_TYPE.test(cells[6]) : RESPONSE_CODE.test(cells[7] ?? '')
}

/** Where a proxy record has its verdict: some versions have one more column before it. */
function verdictColumn(cells: string[]): number | undefined {
  if (cells.length < MIN_PROXY_CELLS) return undefined
  const hasAddress = cells.slice(2, 5).some((cell) => canonicalAddress(cell))
  return [6, 7].find(
    (at) =>
      hasAddress &&
      CONTENT_TYPE.test(cells[at - 1] ?? '') &&
      STATUS.test(cells[at + 4] ?? '') &&
      VERDICT.test(cells[at] ?? '') &&
      /^\S+\.\S|:\/\//.test(cells[at + 1] ?? ''),
  )
}

/** The machine and the person among a record's identities. The first may hold a comma. */
function identify(
  first = '',
  firstType = '',
  all = '',
  allTypes = '',
): Pick<NetworkEvent, 'clientName' | 'user'> {
  const names = all.startsWith(`${first},`)
    ? [first, ...splitAt(all.slice(first.length + 1), ',')]
    : splitAt(all, ',')
  const types = splitAt(allTypes, ',')
  function named(kind: RegExp): string | undefined {
    const listed =
      names.length === types.length ? names[types.findIndex((type) => kind.test(type))] : undefined
    return identityOf(kind.test(firstType) ? first : listed)
  }
  return { clientName: named(MACHINE), user: named(USER) }
}

function readDns({ emit, readUtcTime }: ParserContext, cells: string[]): Outcome {
  const [stamp, identity, identities, internal, external, verdict, type = '', code, name = ''] =
    cells
  const [, number, typeName = ''] = QUERY_TYPE.exec(type) ?? []
  const queryType = /^(?:other|unknown|)$/i.test(typeName)
    ? number && recordTypeName(Number(number))
    : typeName
  const event = dnsQuery(
    timeOf(stamp, readUtcTime),
    internal || external,
    escapeBlanks(name),
    queryType,
  )
  if ('id' in event) return event
  const { clientName, user } = identify(identity, cells[10], identities, cells[11])
  event.clientName = clientName
  event.user = user
  event.action = actionOf(verdict)
  addAnswers(event, code, [])
  emit(event)
  return event
}

function readProxy(context: ParserContext, cells: string[], verdictAt: number): Outcome {
  const hasIdentities = verdictAt === 7 || (!!cells[2] && !canonicalAddress(cells[2]))
  const [internal, external, address] = cells.slice(hasIdentities ? 3 : 2, verdictAt - 1)
  const after = (columns: number): string | undefined => cells[verdictAt + columns]
  return emitContact(context, 'proxy-log', {
    time: timeOf(cells[0], context.readUtcTime),
    client: internal || external,
    ...identify(cells[1], after(15), after(17), after(18)),
    address,
    action: actionOf(after(0)),
    url: after(1),
    status: after(4),
    bytesSent: after(5),
    bytesReceived: after(6),
    method: after(19),
  })
}

export const format: LogFormat = {
  id: 'cisco-umbrella',
  title: 'Cisco Umbrella',

  recognises({ payload }) {
    if (MEANT_AS_RECORD.test(payload) && MEANT_AS_QUERY.test(payload)) return true
    const cells = cellsIn(payload)
    return cells ? isDns(cells) || verdictColumn(cells) !== undefined : TITLES.test(payload)
  },

  createParser: (context) => ({
    claims: ({ payload }) => EMPTY_ROW.test(payload),

    parse({ payload }) {
      const cells = cellsIn(payload) ?? []
      if (isDns(cells)) return readDns(context, cells)
      const verdictAt = verdictColumn(cells)
      if (verdictAt) return readProxy(context, cells, verdictAt)
      if (TITLES.test(payload)) return HEADER
      return MEANT_AS_RECORD.test(payload) ? MALFORMED_RECORD : 'ignored'
    },
  }),
}
