import { once } from 'node:events'
import { onTestFinished } from 'vitest'
import WebSocket from 'ws'

/** Subscribes to a company's live updates, and resolves once the server has answered. */
export async function watchCompany(url: string, token: string, company: string) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/api/v1/live`)
  const replies: { type: string; topics?: string[] }[] = []
  socket.on('message', (data) => replies.push(JSON.parse(String(data))))
  onTestFinished(() => socket.close())
  await once(socket, 'open')
  socket.send(JSON.stringify({ type: 'subscribe', id: 1, token, company }))
  await once(socket, 'message')
  return { socket, heard: () => replies.map(({ type, topics }) => topics?.join() ?? type) }
}
