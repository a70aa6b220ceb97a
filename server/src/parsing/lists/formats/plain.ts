import type { ContactType } from '../../../../../src/contract/rules/threats.ts'
import { canonicalAddress } from '../../events/canonical.ts'
import { expandRanges } from '../address-range.ts'
import { asException, isComment, type Entries, type ListFormat } from '../list-format.ts'
import {
  FILE_HASH,
  isFileName,
  isIndicator,
  parseIndicator,
} from '../../indicators/parse-indicator.ts'
import { SKIPPED } from '../skipped.ts'
import { allows } from '../verdict-words.ts'
import { hostRule } from './adblock.ts'
import {
  advisoryEntries,
  dependsOnContext,
  isDefanged,
  isHeading,
  wordsOf,
  type Advisory,
} from './advisory.ts'

const TRAILING_COMMENT = /\s(?:[#;]|\/\/).*/
const BULLET =
  /^(?:[•◦▪▫‣⁃●○■□·►▶➢→\uF0B7\uF0A7]\s*|(?:[-*+–—>o]|\(?\d{1,4}[.)]|\(?[a-z]\)|\[\d{1,4}\])\s+)/
const PLAIN_VALUE = /^(?:(?:0\.0\.0\.0|127\.0\.0\.1)\s+)?([\w.:-]*\w(?:\/[\w./%?=&-]*\w)?)$/
const TIGHT_LABEL = /^(?![a-f]+:)[a-z][a-z ]{0,40}:(?=[\w])/i
const LIST_LABEL =
  /^[^.:]{0,40}\b(?:domain|dominio|host|url|ip|ipv[46]|address|c2|ioc|indicator|server)(?:e?s)?:\s/i
const TIME = /\d:\d\d:\d\d|\b1\d{9}\b/
const SINK = /^(?:0|0\.0\.0\.0|127\.0\.0\.1|::1?)$/
/** The format of a text whose values are all inside sentences, and not defanged. */
export const PROSE = 'prose'
const EMPTY_ROW = /^[\s,;|"=:_*-]*$/
const LOCAL_NAME = /^(?:localhost(?:\.localdomain)?|local|broadcasthost|ip6-\w+|0\.0\.0\.0)$/i

/** A hosts file's line: an address, which is no indicator, and then names. */
function namesOfHostsLine(line: string, [address = '', ...names]: string[]): string[] | undefined {
  if (names.length === 0 || !/^[^\s,;|]+\s/.test(line)) return undefined
  const [first = ''] = names
  const areNames =
    LOCAL_NAME.test(first) || (!canonicalAddress(first) && /^[^/:]+\.[^/:]+$/.test(first))
  const isSink = SINK.test(address)
  // Nobody defangs a hosts file.
  const isMapping = areNames && canonicalAddress(address) && !isDefanged(line)
  return isSink || isMapping ? names : undefined
}

/** `@@||name^`, or a verdict such as "allow" as the first word, as a cell or as the whole remark. */
function exceptionsOf(line: string, fields: string[], threat: ContactType): Entries | undefined {
  const except = (value: string): Entries[number] =>
    asException(parseIndicator(value, threat), 'allowed')
  if (line.startsWith('@@')) {
    const rule = hostRule(line, true)
    return [rule ? except(rule.host) : SKIPPED.conditional]
  }
  if (fields.length < 2) return undefined
  const remark = fields.filter((field) => !/[.:]/.test(field)).join(' ')
  const cells = line.replace(TRAILING_COMMENT, '').split(/[,;|\t]/)
  if (![fields[0] ?? '', remark, ...cells].some(allows)) return undefined
  const values = fields.filter(isIndicator)
  return values.length > 0 ? values.map(except) : undefined
}

function entriesOf(text: string, advisory: Advisory, threat: ContactType): Entries {
  const written = text.trimStart()
  if (isComment(written)) {
    if (written.startsWith('##')) advisory.heading = ''
    return []
  }
  // Most lines of a long list are a value alone, or a hosts file's.
  const [, value = ''] = PLAIN_VALUE.exec(written) ?? []
  if (value && !dependsOnContext(value, advisory) && !LOCAL_NAME.test(value)) {
    const entry = parseIndicator(value, threat)
    if ('kind' in entry) return [entry]
  }
  if (EMPTY_ROW.test(written)) return []
  const bare = written.replace(TRAILING_COMMENT, '').replace(BULLET, '').replace(TIGHT_LABEL, '$& ')
  if (isHeading(bare)) {
    advisory.heading = bare
    return []
  }
  const line = expandRanges(bare.replace(/(?<=\d)\[\.\](?=\d)/g, '.'))
  const fields = wordsOf(line)
  const exceptions = exceptionsOf(line, fields, threat)
  if (exceptions) return exceptions
  const names = namesOfHostsLine(bare, fields)?.filter((name) => !LOCAL_NAME.test(name))
  if (names) return names.map((name) => parseIndicator(name, threat))
  const [only = line] = fields
  if (fields.length <= 1 && !isIndicator(only) && !isFileName(only) && !FILE_HASH.test(only)) {
    return [parseIndicator(only, threat)]
  }
  const entries = advisoryEntries(line, advisory, threat)
  if (entries[0] === SKIPPED.prose) advisory.heading = fields.length <= 4 ? line : ''
  return entries
}

function beginsWithValue(line: string): boolean {
  const text = line
    .trimStart()
    .replace(BULLET, '')
    .replace(TIGHT_LABEL, '$& ')
    .replace(LIST_LABEL, '')
  const [first = '', second = ''] = wordsOf(expandRanges(text))
  return (
    !isComment(line) &&
    [first, ...(SINK.test(first) || allows(first) ? [second] : [])].some(isIndicator)
  )
}

/** One indicator a line, a hosts file or an advisory's text. People mix them. */
export const format: ListFormat = {
  id: 'plain',
  rank: 100,

  open(head, threat) {
    const defangs = head.some((line) => !isComment(line) && isDefanged(line))
    const holdsIndicator = (line: string): boolean =>
      entriesOf(line, { defangs, heading: '' }, threat).some((entry) => 'kind' in entry)
    if (!head.some(holdsIndicator)) return undefined
    const isList = defangs || head.some(beginsWithValue)
    // A log names every harmless destination too.
    if (!isList && head.some((line) => TIME.test(line))) return undefined
    const advisory = { defangs, heading: '' }
    let hasBegun = false
    return {
      id: isList ? undefined : PROSE,
      parse(line) {
        const entries = entriesOf(line, advisory, threat)
        hasBegun ||= entries.some((entry) => 'kind' in entry)
        return !hasBegun && entries[0] === SKIPPED.prose ? [] : entries
      },
    }
  },
}
