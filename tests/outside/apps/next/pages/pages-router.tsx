import Head from 'next/head'
import { Console } from '../console'

export const getServerSideProps = async () => ({ props: { api: process.env.SONDE_URL } })

export default function Page({ api }: { api: string }) {
  return (
    <>
      <Head>
        <link rel="icon" href="data:," />
      </Head>
      <Console api={api} />
    </>
  )
}
