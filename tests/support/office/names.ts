import { LETTERS, type Random } from './random.ts'

export const WORDS = `about air auto bank best black blue board book box bridge build business
  care cart city clear cloud club code craft daily data deal design desk direct energy express
  family farm fast field finance first flight food forest fresh garden global green group guide
  health home hotel house job journal kitchen land law learn life light line link market media
  money motor music nation net news north office open paper park pay people photo plan point
  power press print quick radio river road school search secure shop smart soft south sport star
  stone store street studio supply team tech ticket time tool trade travel water weather west
  window wood work world`.split(/\s+/)

const OTHER_LANGUAGES = `tienda noticias viajes correo ciudad zeitung versicherung sparkasse
  wetter wiadomosci sklep przelewy zhongguo xinwen gouwu tianqi kaisha ryokou pogoda novosti
  gazete haber vnxe tuoitre`.split(/\s+/)

const SITE_STYLES: ((random: Random) => string)[] = [
  ({ pick }) => pick(WORDS) + pick(WORDS),
  ({ pick }) => pick(WORDS) + pick(WORDS),
  ({ pick }) => `${pick(WORDS)}-${pick(WORDS)}`,
  ({ pick }) => pick(WORDS) + pick(WORDS) + pick(WORDS),
  ({ pick, whole }) => pick(WORDS) + whole(1, 365),
  ({ pick, text }) => text(LETTERS, 2, 4) + pick(WORDS),
  ({ text }) => text(LETTERS, 3, 5),
  ({ pick }) => pick(OTHER_LANGUAGES) + pick(OTHER_LANGUAGES),
]

/** Each name directly under `.example` stands for one registered domain. */
export function siteName(random: Random) {
  return `${random.pick(SITE_STYLES)(random)}.example`
}

/** A name's own address in 198.18.0.0/15, which stands for the Internet. */
export function addressOf(name: string) {
  let hash = 0x811c9dc5
  for (const letter of name) hash = Math.imul(hash ^ letter.charCodeAt(0), 0x01000193) >>> 0
  return `198.${18 + (hash >>> 31)}.${(hash >>> 16) & 255}.${1 + (hash % 254)}`
}

export function outsideAddress({ whole }: Random) {
  return `198.${whole(18, 19)}.${whole(0, 255)}.${whole(1, 254)}`
}

export function reversed(address: string) {
  return address.split('.').reverse().join('.')
}
