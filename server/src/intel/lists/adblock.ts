import { isComment, type ListFormat } from '../list-format.ts'
import { isIndicator, parseIndicator } from '../parse-indicator.ts'

const MARK = /^(?:\[adblock|\|\|)/i
const HOST_RULE = /^\|\|([^/^$*|]+)(?:\^\|?)?(?:\$(.*))?$/
// Any other option limits the rule to some pages or requests, which network metadata cannot tell.
const WHOLE_HOST_OPTION = /^(?:third-party|3p|all|important|document|doc|popup)$/i

export const format: ListFormat = {
  id: 'adblock',
  rank: 10,

  open(head, threat) {
    if (!head.some((line) => MARK.test(line))) return undefined
    const hasHeader = head.some((line) => /^\[adblock/i.test(line))
    return {
      parse(line) {
        if (isComment(line)) return []
        const [, host, options] = HOST_RULE.exec(line) ?? []
        // In a browser's list a bare word is a part of a URL. In a DNS blocker's it is a name.
        if (!host) return !hasHeader && isIndicator(line) ? [parseIndicator(line, threat)] : []
        const isWhole = options?.split(',').every((option) => WHOLE_HOST_OPTION.test(option))
        return isWhole === false || host.endsWith('.') ? [] : [parseIndicator(host, threat)]
      },
    }
  },
}
