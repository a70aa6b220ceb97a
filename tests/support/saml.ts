import { generateKeyPairSync, randomUUID, sign, X509Certificate } from 'node:crypto'
import { SignedXml } from 'xml-crypto'

const EXCLUSIVE = 'http://www.w3.org/2001/10/xml-exc-c14n#'
const hex = (text: string) => Buffer.from(text, 'hex')

function der(tag: number, ...parts: Buffer[]) {
  const body = Buffer.concat(parts)
  const { length } = body
  const size = length < 128 ? [length] : [0x82, length >> 8, length & 0xff]
  return Buffer.concat([Buffer.from([tag, ...size]), body])
}

/** A key with a self-signed certificate, which Node cannot make by itself. */
export function createSigner() {
  const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 })
  const sha256WithRsa = hex('300d06092a864886f70d01010b0500')
  const commonName = der(0x30, hex('0603550403'), der(0x0c, Buffer.from('idp.example.test')))
  const name = der(0x30, der(0x31, commonName))
  const dates = ['200101000000Z', '490101000000Z'].map((date) => der(0x17, Buffer.from(date)))
  const key = publicKey.export({ type: 'spki', format: 'der' })
  const signed = der(0x30, hex('020101'), sha256WithRsa, name, der(0x30, ...dates), name, key)
  const signature = der(0x03, hex('00'), sign('sha256', signed, privateKey))
  return {
    key: privateKey.export({ type: 'pkcs8', format: 'pem' }).toString(),
    certificate: new X509Certificate(der(0x30, signed, sha256WithRsa, signature)).toString(),
  }
}

export interface Claims {
  issuer: string
  audience: string
  recipient: string
  requestId: string
  nameId: string
  attributes?: Record<string, string>
  minutesLeft?: number
}

export function responseXml(claims: Claims) {
  const { issuer, audience, recipient, requestId, nameId, minutesLeft = 5 } = claims
  const minutes = (count: number) => new Date(Date.now() + count * 60_000).toISOString()
  const [start, end] = [minutes(minutesLeft - 6), minutes(minutesLeft)]
  const attributes = Object.entries(claims.attributes ?? {}).map(
    ([name, value]) =>
      `<Attribute Name="${name}"><AttributeValue>${value}</AttributeValue></Attribute>`,
  )
  return `<p:Response xmlns:p="urn:oasis:names:tc:SAML:2.0:protocol" ID="_${randomUUID()}"
      Version="2.0" IssueInstant="${start}" Destination="${recipient}" InResponseTo="${requestId}">
    <p:Status><p:StatusCode Value="urn:oasis:names:tc:SAML:2.0:status:Success"/></p:Status>
    <Assertion xmlns="urn:oasis:names:tc:SAML:2.0:assertion" ID="_${randomUUID()}" Version="2.0"
        IssueInstant="${start}">
      <Issuer>${issuer}</Issuer>
      <Subject>
        <NameID>${nameId}</NameID>
        <SubjectConfirmation Method="urn:oasis:names:tc:SAML:2.0:cm:bearer">
          <SubjectConfirmationData NotOnOrAfter="${end}" Recipient="${recipient}"
            InResponseTo="${requestId}"/>
        </SubjectConfirmation>
      </Subject>
      <Conditions NotBefore="${start}" NotOnOrAfter="${end}">
        <AudienceRestriction><Audience>${audience}</Audience></AudienceRestriction>
      </Conditions>
      <AuthnStatement AuthnInstant="${start}"/>
      <AttributeStatement>${attributes.join('')}</AttributeStatement>
    </Assertion>
  </p:Response>`
}

export function signXml(xml: string, key: string, element: 'Assertion' | 'Response' = 'Assertion') {
  const xpath = `//*[local-name()='${element}']`
  const signer = new SignedXml({
    privateKey: key,
    canonicalizationAlgorithm: EXCLUSIVE,
    signatureAlgorithm: 'http://www.w3.org/2001/04/xmldsig-more#rsa-sha256',
  })
  signer.addReference({
    xpath,
    transforms: ['http://www.w3.org/2000/09/xmldsig#enveloped-signature', EXCLUSIVE],
    digestAlgorithm: 'http://www.w3.org/2001/04/xmlenc#sha256',
  })
  signer.computeSignature(xml, { location: { reference: xpath, action: 'prepend' } })
  return signer.getSignedXml()
}
