import { createHash } from 'node:crypto'
import { open, readdir, stat, type FileHandle } from 'node:fs/promises'
import { dirname, join, parse } from 'node:path'

const FINGERPRINT_BYTES = 1024
const ROTATION_MARK = /^[._-](?:\d[\d._:T-]*|old)$/

export async function readAt(file: FileHandle, start: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, start)
  return buffer.subarray(0, bytesRead)
}

/** Knows a log by its first bytes and those before `offset`: a name or an inode is reused. */
export async function fingerprintOf(file: FileHandle, offset: number): Promise<string> {
  const length = Math.min(offset, FINGERPRINT_BYTES)
  return createHash('sha256')
    .update(await readAt(file, 0, length))
    .update(await readAt(file, offset - length, length))
    .digest('base64url')
}

export async function openIfPresent(path: string): Promise<FileHandle | undefined> {
  return open(path, 'r').catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return undefined
    throw error
  })
}

/** Opens the first of the files that fits. */
export async function openFirst(
  paths: string[],
  fits: (file: FileHandle) => Promise<boolean>,
): Promise<FileHandle | undefined> {
  for (const path of paths) {
    const file = await openIfPresent(path)
    let keep = false
    try {
      keep = file !== undefined && (await fits(file))
    } finally {
      if (!keep) await file?.close()
    }
    if (keep) return file
  }
  return undefined
}

/** `dns.log.1`, `dns.log-20240305` and `dns.2024-03-05.log`, if changed after `since`; oldest first. */
export async function rotatedFiles(path: string, since = 0): Promise<string[]> {
  const { base, name: stem, ext } = parse(path)
  const found: { path: string; modified: number }[] = []
  for (const name of await readdir(dirname(path))) {
    const isSuffixed = name.startsWith(base) && ROTATION_MARK.test(name.slice(base.length))
    const middle = name.slice(stem.length, name.length - ext.length)
    const isDated = name === stem + middle + ext && /^[._-]\d{4}[\d._:T-]{4,}$/.test(middle)
    if (!isSuffixed && !isDated) continue
    const sibling = join(dirname(path), name)
    const status = await stat(sibling).catch(() => undefined)
    if (!status?.isFile() || status.size === 0 || status.mtimeMs <= since) continue
    found.push({ path: sibling, modified: status.mtimeMs })
  }
  return found.sort((one, other) => one.modified - other.modified).map((file) => file.path)
}
