import { mkdir, rename, writeFile } from 'node:fs/promises'
import { Socket } from 'node:net'
import { join } from 'node:path'
import { createTransport, type NodemailerError, type SendMailOptions } from 'nodemailer'
import { Hopeless, type Attempt } from '../jobs/kind.ts'

/** A refused login or sender is the operator's to mend, so only these are final. */
function isRefusedForGood({ command, responseCode = 0 }: NodemailerError): boolean {
  return responseCode >= 550 && (command === 'RCPT TO' || command === 'DATA')
}

export async function sendOverSmtp(
  url: string,
  message: SendMailOptions,
  { signal }: Attempt,
): Promise<void> {
  // Our own socket, because nodemailer has no other way to abandon a message.
  const socket = new Socket()
  signal.addEventListener('abort', () => socket.destroy())
  const transport = createTransport({ url, socket })
  try {
    await transport.sendMail(message)
  } catch (thrown) {
    const error = thrown as NodemailerError
    throw isRefusedForGood(error) ? new Hopeless(error.message) : error
  } finally {
    transport.close()
  }
}

/** Returns the file's path. Only its owner can read it, since it may hold a link that signs in. */
export async function writeToOutbox(
  message: SendMailOptions,
  { services: { settings, clock }, jobId }: Attempt,
): Promise<string> {
  const folder = join(settings.dataDir, 'outbox')
  const time = clock.now().toISOString().replace(/[-:.]/g, '')
  const path = join(folder, `${time}-${jobId.slice(0, 8)}.eml`)
  const transport = createTransport({ streamTransport: true, buffer: true, newline: 'windows' })
  const { message: bytes } = await transport.sendMail(message)
  await mkdir(folder, { recursive: true, mode: 0o700 })
  await writeFile(`${path}.part`, bytes, { mode: 0o600 })
  await rename(`${path}.part`, path)
  return path
}
