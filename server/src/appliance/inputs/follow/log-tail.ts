import { stat, type FileHandle } from 'node:fs/promises'
import { decodePart, encodingOf } from '../../../parsing/files/text.ts'
import { isUnpackedCopy } from './compressed-log.ts'
import {
  fingerprintOf,
  inodeOf,
  movedFiles,
  openFirst,
  openIfPresent,
  readAt,
  rotatedFiles,
} from './rotation.ts'

const CHUNK_BYTES = 2 ** 19
const HEADER_BYTES = 2 ** 16

export interface TailPosition {
  /** Always at the start of a line, unless `midLine`. Zero between two files. */
  offset: number
  fingerprint: string
  /** Within an oversized line, whose start has been rejected. */
  midLine?: boolean
  /** Between two files: the next is the oldest one that changed after this time. */
  since: number
}

export interface Chunk {
  lines: string[]
  /** Set on the first chunk from a file: the lines at its start that were read earlier. */
  header?: string[]
}

/** Reads a log's whole lines, each once, from one rotated file to the next. */
export interface LogTail {
  /** Gives undefined when there is nothing new. */
  next(): Promise<Chunk | undefined>
  position(): TailPosition
  close(): Promise<void>
}

/** Positions are in bytes, so whole lines are found before they are decoded. */
function lastLineFeed(bytes: Buffer, encoding: string): { start: number; end: number } | undefined {
  const [unit, width] = encoding === 'UTF-8' ? (['utf8', 1] as const) : (['utf16le', 2] as const)
  const start = bytes.lastIndexOf(encoding === 'UTF-16BE' ? '\u0a00' : '\n', undefined, unit)
  return start < 0 ? undefined : { start, end: start + width }
}

export function createLogTail(
  path: string,
  start: TailPosition,
  warn: (line: string) => void,
): LogTail {
  let position = start
  let file: FileHandle | undefined
  /** The file last read, whose last lines are still there if it is deleted. */
  let held: FileHandle | undefined
  let isNewFile = true
  /** Of the file last read. It tells apart two logs that begin with the same header. */
  let inode: bigint | undefined

  async function holdsPosition(candidate: FileHandle): Promise<boolean> {
    return (await fingerprintOf(candidate, position.offset)) === position.fingerprint
  }

  async function closeFile(): Promise<void> {
    await file?.close()
    file = undefined
  }

  /** Windows cannot make a new log while the old one is held. */
  async function hold(last: FileHandle | undefined): Promise<void> {
    await held?.close()
    held = process.platform === 'win32' ? undefined : last
    if (!held) await last?.close()
  }

  async function takeHeld(): Promise<FileHandle | undefined> {
    const last = held
    if (!last || !(await holdsPosition(last))) return undefined
    held = undefined
    return last
  }

  /** A copy whose original is not truncated yet would be read twice. */
  async function differsFromLive(rotated: FileHandle): Promise<boolean> {
    const { size } = await rotated.stat()
    const live = await openIfPresent(path)
    const fingerprint = live && (await fingerprintOf(live, size).finally(() => live.close()))
    return fingerprint !== (await fingerprintOf(rotated, size))
  }

  async function reopen(): Promise<FileHandle | undefined> {
    if (inode !== undefined) {
      const same = (await inodeOf(path)) === inode ? [path] : await movedFiles(path, inode)
      const found = await openFirst(same, holdsPosition)
      if (found) return found
    }
    const newestFirst = [path, ...(await rotatedFiles(path, 0, position.since)).reverse()]
    return openFirst(newestFirst, holdsPosition)
  }

  async function locate(): Promise<FileHandle | undefined> {
    if (position.offset > 0) {
      // Twice: a file can be renamed or packed between being listed and being opened.
      const found = (await reopen()) ?? (await reopen()) ?? (await takeHeld())
      if (found) return found
      warn(`${path} was rotated and its old copy is gone. Its last lines may be lost.`)
      position = { offset: 0, fingerprint: '', since: Date.now() }
    }
    isNewFile = true
    const missed = await openFirst(await rotatedFiles(path, position.since), differsFromLive)
    return missed ?? openIfPresent(path)
  }

  /** A program writes on to a renamed file until it has opened the new one. */
  async function isFinished(current: FileHandle): Promise<boolean> {
    const [own, live] = await Promise.all([current.stat(), stat(path).catch(() => undefined)])
    if (live?.ino === own.ino) return false
    return Boolean(live?.size) || (await rotatedFiles(path, own.mtimeMs)).length > 0
  }

  async function read(): Promise<Chunk | undefined> {
    if (file && (position.offset === 0 || !(await holdsPosition(file)))) await closeFile()
    file ??= await locate()
    if (!file) return undefined
    inode = (await file.stat({ bigint: true })).ino

    const { offset, midLine } = position
    const finished = await isFinished(file)
    const bytes = await readAt(file, offset, CHUNK_BYTES)
    if (bytes.length === 0 && finished && offset > 0) {
      position = { offset: 0, fingerprint: '', since: (await file.stat()).mtimeMs }
      return read()
    }
    const encoding = encodingOf(await readAt(file, 0, 3))
    const lineFeed = lastLineFeed(bytes, encoding)
    const isOversized = !lineFeed && bytes.length === CHUNK_BYTES
    if (!lineFeed && !isOversized && !(finished && bytes.length > 0)) return undefined

    const used = lineFeed?.end ?? bytes.length
    const fingerprint = await fingerprintOf(file, offset + used)
    // Truncated since the check above: these bytes may be the new log's.
    if (offset > 0 && !(await holdsPosition(file))) return read()
    const head = isNewFile && (await readAt(file, 0, Math.min(offset, HEADER_BYTES)))
    isNewFile = false
    position = { ...position, offset: offset + used, fingerprint, midLine: isOversized }
    const lines = decodePart(bytes.subarray(0, lineFeed?.start), encoding).split('\n')
    return {
      lines: midLine ? lines.slice(1) : lines,
      header: head ? decodePart(head, encoding).split('\n').slice(0, -1) : undefined,
    }
  }

  async function next(): Promise<Chunk | undefined> {
    try {
      return await read()
    } finally {
      if (file && isUnpackedCopy(file)) await hold(undefined)
      else if (file) {
        await hold(file)
        file = undefined
      }
    }
  }

  async function close(): Promise<void> {
    await closeFile()
    await hold(undefined)
  }

  return { next, position: () => position, close }
}
