import { Component, type ReactNode } from 'react'
import { reportFault } from './events.ts'
import { useTranslate } from './hooks.ts'

interface ErrorBoundaryProps {
  host: HTMLElement
  children: ReactNode
}

function Failure({ retry }: { retry: () => void }): ReactNode {
  const t = useTranslate()
  return (
    <div className="sonde-lost" role="alert">
      {t('This could not be shown. Try again, or reload the page.')}
      <button type="button" onClick={retry}>
        {t('Try again')}
      </button>
    </div>
  )
}

/** Keeps a view's fault inside its element, with a way back. */
export class ErrorBoundary extends Component<ErrorBoundaryProps, { failed: boolean }> {
  override state = { failed: false }

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true }
  }

  override componentDidCatch(): void {
    const { host } = this.props
    const message = `<${host.localName}> could not be drawn. Check the values of its properties.`
    reportFault(host, 'render_failed', message)
  }

  override render(): ReactNode {
    if (!this.state.failed) return this.props.children
    return <Failure retry={() => this.setState({ failed: false })} />
  }
}
