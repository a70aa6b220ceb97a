import { Console } from '../../console'

export default function Page() {
  return <Console api={process.env.SONDE_URL!} />
}
