// Here the import defines nothing, but it must not bring React's client code into the server's build.
import 'sonde-elements/notification-card'
import { Card } from './card'

export default function Page() {
  return <Card />
}
