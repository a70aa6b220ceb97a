import { createHash, randomUUID } from 'node:crypto'
import { mkdir, open, unlink, type FileHandle } from 'node:fs/promises'
import { join } from 'node:path'
import type { Readable } from 'node:stream'
import { msg, type Message } from '../../../src/core/i18n/message.ts'
import { UnreadableFile } from '../formats/unreadable-file.ts'
import type { Progress } from './progress.ts'

const MAX_SILENCE = 60_000
const READ_SIZE = 256 * 1024

export const INTERRUPTED: Message = msg(
  'The upload was interrupted and nothing of it was kept. Please send the file again',
)

/** A file without a name, so that not even a crash leaves it behind. */
export async function openSpool(dataDir: string): Promise<FileHandle> {
  await mkdir(dataDir, { recursive: true })
  const path = join(dataDir, `upload-${randomUUID()}`)
  const spool = await open(path, 'wx+', 0o600)
  await unlink(path)
  return spool
}

/** Writes exactly `size` bytes to the spool and gives their SHA-256. */
export async function fillSpool(
  spool: FileHandle,
  file: Readable,
  size: number,
  progress: Progress,
): Promise<string> {
  const hash = createHash('sha256')
  for await (const chunk of arriving(file)) {
    if (progress.bytes_received + chunk.length > size) throw wrongSize(size)
    hash.update(chunk)
    await spool.appendFile(chunk)
    progress.bytes_received += chunk.length
  }
  if (progress.bytes_received < size) throw wrongSize(size)
  return hash.digest('hex')
}

export async function* readSpool(
  spool: FileHandle,
  progress: Progress,
  signal: AbortSignal,
): AsyncGenerator<Uint8Array> {
  for (;;) {
    signal.throwIfAborted()
    const { buffer, bytesRead } = await spool.read(
      Buffer.alloc(READ_SIZE),
      0,
      READ_SIZE,
      progress.bytes_read,
    )
    if (bytesRead === 0) return
    progress.bytes_read += bytesRead
    yield buffer.subarray(0, bytesRead)
  }
}

async function* arriving(file: Readable): AsyncGenerator<Buffer> {
  const silence = setTimeout(() => file.destroy(), MAX_SILENCE)
  try {
    // Left open when we stop early, so that the sender can still be told why.
    for await (const chunk of file.iterator({ destroyOnReturn: false })) {
      silence.refresh()
      yield chunk as Buffer
    }
  } catch {
    throw new UnreadableFile(INTERRUPTED)
  } finally {
    clearTimeout(silence)
  }
}

function wrongSize(size: number): UnreadableFile {
  return new UnreadableFile(
    msg(
      'The file does not have the {size} bytes that were announced. It may have changed while it was sent',
      { size },
    ),
  )
}
