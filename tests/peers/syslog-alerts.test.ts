import { execFileSync } from 'node:child_process'
import { readFile, writeFile } from 'node:fs/promises'
import tls from 'node:tls'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createWebhook, testWebhook } from '../../src/contract/api/webhooks.ts'
import { createAlerted } from '../support/alerts.ts'
import { freePort } from '../support/ports.ts'
import { programFolder, runProgram, untilListening } from '../support/programs.ts'
import { startServer } from '../support/server.ts'

test('rsyslog reads an alert whole over UDP, TCP and TLS', async () => {
  const folder = await programFolder()
  const [cert, key, output] = ['cert.pem', 'key.pem', 'out.log'].map((name) => `${folder}/${name}`)
  const request = 'req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost'
  execFileSync('openssl', [...request.split(' '), '-out', cert, '-keyout', key], { stdio: 'pipe' })
  const [port, tlsPort] = [await freePort(), await freePort()]
  await writeFile(
    `${folder}/rsyslog.conf`,
    `global(workDirectory="${folder}" defaultNetstreamDriverCAFile="${cert}"
       defaultNetstreamDriverCertFile="${cert}" defaultNetstreamDriverKeyFile="${key}")
     module(load="imudp")
     module(load="imptcp")
     module(load="imtcp" streamDriver.name="gtls" streamDriver.mode="1" streamDriver.authMode="anon")
     input(type="imudp" address="127.0.0.1" port="${port}")
     input(type="imptcp" address="127.0.0.1" port="${port}")
     input(type="imtcp" address="127.0.0.1" port="${tlsPort}")
     template(name="parts" type="string" string="%inputname% %pri-text% %app-name% %msg%\\n")
     if $app-name == "sonde" then action(type="omfile" file="${output}" template="parts")
    `,
  )
  await runProgram('rsyslogd', ['-n', '-f', `${folder}/rsyslog.conf`, '-i', `${folder}/pid`])
  const server = await startServer({ SONDE_OUTBOUND_ALLOW: '127.0.0.1' })
  onTestFinished(() => server.stop())
  await Promise.all([port, tlsPort].map(untilListening))

  const admin = await createAlerted(server, 'Peña=1\nHijos')
  const add = (url: string) =>
    admin.call(createWebhook, { body: { webhook: { name: 'SIEM', url } } })
  await add(`udp://127.0.0.1:${port}`)
  await add(`tcp://127.0.0.1:${port}`)
  const { id } = await add(`tls://localhost:${tlsPort}`)
  const untrusted = await admin.call(testWebhook, { params: { id } })
  expect(untrusted.last_result?.error).toBe('The host’s TLS certificate is not trusted.')

  // As NODE_EXTRA_CA_CERTS would, which a running process no longer reads.
  const [ca, { connect }] = [await readFile(cert), tls]
  const trusting = vi
    .spyOn(tls, 'connect')
    .mockImplementation((options) => connect({ ...(options as object), ca }))
  onTestFinished(() => trusting.mockRestore())
  await admin.find('bad.example')

  const lines = async () => (await readFile(output, 'utf8')).trim().split('\n').sort()
  await expect.poll(lines, { timeout: 20_000 }).toHaveLength(3)
  expect((await lines()).map((line) => line.split('|')[0])).toEqual(
    ['imptcp', 'imtcp', 'imudp'].map((input) => `${input} local4.err sonde CEF:0`),
  )
  for (const line of await lines()) {
    expect(line).toContain(String.raw` cs1=Peña\=1\nHijos `)
    expect(line).toMatch(/ msg=desk-7 \(10\.0\.0\.7\)$/)
  }
})
