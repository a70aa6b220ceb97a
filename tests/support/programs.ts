import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmod, mkdtemp, rm } from 'node:fs/promises'
import { connect } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'

/** Open to all, because a program started as root goes on as another user. */
export async function programFolder() {
  const folder = await mkdtemp(join(tmpdir(), 'sonde-peer-'))
  onTestFinished(() => rm(folder, { recursive: true, force: true }))
  await chmod(folder, 0o777)
  return folder
}

/** Runs one of Debian's programs until the test ends, and shows its output if the test failed. */
export async function runProgram(command: string, args: string[]) {
  const child = spawn(command, args, { env: { PATH: `${process.env.PATH}:/usr/sbin` } })
  const errors: Buffer[] = []
  child.stderr.on('data', (chunk) => errors.push(chunk))
  await once(child, 'spawn')
  const exited = once(child, 'exit')
  onTestFinished(async ({ task }) => {
    child.kill()
    await exited
    if (task.result?.state === 'fail') console.error(`${command}: ${Buffer.concat(errors)}`)
  })
  return child
}

export async function untilListening(port: number) {
  async function accepts() {
    const socket = connect(port, '127.0.0.1')
    await once(socket, 'connect')
    socket.destroy()
    return true
  }
  await expect.poll(accepts).toBe(true)
}
