// Only type-checked.
import { createClient, type InputOf, type ReplyOf } from 'sonde-elements/core'
import { SondeLogin, SondeSession, type SondeLoginProps } from 'sonde-elements/react'

const card: SondeLoginProps = { layout: 'card', returnUrl: '/', className: 'narrow' }

export const accepted = (
  <SondeSession getToken={({ company }) => `for ${company}`} ref={(it) => void it?.getSession()}>
    <SondeLogin {...card} onSondeSignedIn={({ detail }) => detail.user.email.toLowerCase()} />
  </SondeSession>
)

export const refused = [
  // @ts-expect-error There is no such layout.
  <SondeLogin layout="wide" />,
  // @ts-expect-error A token is text.
  <SondeSession getToken={() => 7} />,
  // @ts-expect-error The detail has no such field.
  <SondeLogin onSondeSignedIn={({ detail }) => detail.missing} />,
]

const sonde = createClient({ apiBase: 'https://sonde.example' })

export async function calls(query: InputOf<'exportEvents'>['query']): Promise<string[]> {
  const [, [incident]]: ReplyOf<'listIncidentQueue'> = await sonde.listIncidentQueue()
  const params = { collectorUuid: 'uuid' }
  const record = { timestamp: 0, client_ip: '10.0.0.1' }
  await sonde.sendDnsQueries({ params, body: [{ ...record, name: 'a.example' }] })
  for await (const { text } of await sonde.askAssistant({ body: { question: 'Why?' } })) {
    text?.toLowerCase()
  }
  // @ts-expect-error A query has a name.
  await sonde.sendDnsQueries({ params, body: [record] })
  // @ts-expect-error It needs the incident.
  await sonde.getIncident()
  // @ts-expect-error There is no such state.
  await sonde.listIncidentQueue({ query: { states: ['lost'] } })
  // @ts-expect-error The reply has no such field.
  void incident.missing
  return [incident.company.name, await sonde.exportEvents({ query })]
}
