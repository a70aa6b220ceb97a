import { afterAll, vi } from 'vitest'

// Files share a process, so what one stubs would reach whichever comes next.
afterAll(() => void vi.unstubAllEnvs().unstubAllGlobals().restoreAllMocks().useRealTimers())
