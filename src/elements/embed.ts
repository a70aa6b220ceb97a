import { definitions } from './definitions.ts'
import { register } from './kit/base/register.ts'

// The loader is served as <API>/embed/sonde.js.
register(definitions, { apiBase: import.meta.url.replace(/\/embed\/.*/, '') })
