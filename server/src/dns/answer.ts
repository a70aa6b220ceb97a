import dnsPacket, { type Answer as DnsRecord, type DecodedPacket } from 'dns-packet'
import { canonicalHost } from '../formats/canonical.ts'
import { FIELD, FLAG, HEADER_BYTES, RECORD_FIXED_BYTES, RECORD_TYPE } from './header.ts'
import { lowerCase, type Query } from './query.ts'

const MAX_TTL_SECONDS = 86_400
const MAX_NEGATIVE_TTL_SECONDS = 3_600

/** An upstream's reply, read once and then served to any number of clients. */
export interface Answer {
  packet: Buffer
  responseCode: string
  /** The addresses and CNAME targets in its answer section. */
  targets: string[]
  ttlOffsets: number[]
  /** For how many seconds it may be cached. */
  lifetime: number
  /** On the clock of `performance.now()`. */
  receivedAt: number
}

/** Whether a packet is a response that repeats the query's question. */
export function repliesTo(query: Query, packet: Buffer): boolean {
  if (packet.length < query.questionEnd || packet.readUInt16BE(FIELD.questions) !== 1) return false
  if ((packet.readUInt16BE(FIELD.flags) & (FLAG.response | FLAG.opcode)) !== FLAG.response) {
    return false
  }
  const nameEnd = query.questionEnd - 4
  for (let offset = HEADER_BYTES; offset < nameEnd; offset++) {
    if (lowerCase(packet[offset] ?? 0) !== lowerCase(query.packet[offset] ?? 0)) return false
  }
  return packet.readUInt32BE(nameEnd) === query.packet.readUInt32BE(nameEnd)
}

/** Gives undefined for a malformed reply. */
export function readAnswer(query: Query, packet: Buffer): Answer | undefined {
  try {
    const decoded = dnsPacket.decode(packet) as DecodedPacket & { rcode: string }
    const ttlOffsets = findTtls(packet, query.questionEnd)
    return {
      packet,
      responseCode: decoded.rcode,
      targets: (decoded.answers ?? []).flatMap(targetOf),
      ttlOffsets,
      lifetime: Math.min(
        lifetimeLimit(decoded),
        ...ttlOffsets.map((offset) => packet.readUInt32BE(offset)),
      ),
      receivedAt: performance.now(),
    }
  } catch {
    return undefined
  }
}

function targetOf(record: DnsRecord): string[] {
  const leadsSomewhere = record.type === 'A' || record.type === 'AAAA' || record.type === 'CNAME'
  const target = leadsSomewhere && canonicalHost(record.data)
  return target ? [target] : []
}

/** A "no such name" or "no such record" is kept only for as long as its SOA says (RFC 2308). */
function lifetimeLimit(decoded: DecodedPacket & { rcode: string }): number {
  if (decoded.rcode !== 'NOERROR' && decoded.rcode !== 'NXDOMAIN') return 0
  const soa = decoded.authorities?.find((record) => record.type === 'SOA')
  if (soa) return Math.min(soa.data.minimum ?? 0, MAX_NEGATIVE_TTL_SECONDS)
  return decoded.rcode === 'NOERROR' && decoded.answers?.length ? MAX_TTL_SECONDS : 0
}

function findTtls(packet: Buffer, questionEnd: number): number[] {
  const records =
    packet.readUInt16BE(FIELD.answers) +
    packet.readUInt16BE(FIELD.authorities) +
    packet.readUInt16BE(FIELD.additionals)
  const offsets: number[] = []
  let offset = questionEnd
  for (let record = 0; record < records; record++) {
    offset = skipName(packet, offset)
    // An OPT record keeps flags where the others have a TTL.
    if (packet.readUInt16BE(offset) !== RECORD_TYPE.OPT) offsets.push(offset + 4)
    offset += RECORD_FIXED_BYTES + packet.readUInt16BE(offset + 8)
  }
  return offsets
}

function skipName(packet: Buffer, offset: number): number {
  for (;;) {
    const length = packet.readUInt8(offset)
    if (length === 0) return offset + 1
    if (length >= 0xc0) return offset + 2
    offset += length + 1
  }
}
