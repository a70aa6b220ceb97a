import * as chart from './chart.ts'
import * as credentials from './credentials.ts'
import * as keys from './keys.ts'
import * as language from './language.ts'
import { leavesNothingBehind } from './leaks.ts'
import * as loading from './loading.ts'
import * as moves from './moves.ts'
import * as sessions from './sessions.ts'
import { sendsWhatIsShown } from './silent-fill.ts'
import type { Stage } from './stage.ts'
import * as styles from './styles.ts'
import { CHARTS, DRAWN, EVERY, WITH_SESSION } from './tags.ts'
import { outliveTheirToken } from './token-lapse.ts'
import * as values from './values.ts'

interface HostCase {
  host: string
  tags: string[]
  holds: Record<string, (stage: Stage, tags: string[]) => Promise<void>>
}

/** A case about fields or dialogs takes every tag, and finds them in what is drawn. */
export const CASES: HostCase[] = [
  {
    host: 'is used with a password manager',
    tags: DRAWN,
    holds: {
      'credentials are in real forms of the document': credentials.areInRealForms,
      'a manager’s submit() signs in, and spares the page’s form': credentials.submitSignsIn,
    },
  },
  {
    host: 'fills fields with no input event',
    tags: DRAWN,
    holds: { 'each form sends what it would if that were typed': sendsWhatIsShown },
  },
  {
    host: 'traps the focus in a modal',
    tags: DRAWN,
    holds: { 'typing, Tab and Escape work, and dialogs return the focus': keys.workInFocusTrap },
  },
  {
    host: 'has single-key shortcuts',
    tags: DRAWN,
    holds: { 'typing triggers none': keys.triggerNoShortcut },
  },
  {
    host: 'loads the library twice',
    tags: EVERY,
    holds: { 'the first wins, and another version is reported': loading.firstCopyWins },
  },
  {
    host: 'has a strict CSP with Trusted Types',
    tags: DRAWN,
    holds: { 'the look is the same, with no violation': styles.needNoException },
  },
  {
    host: 'is rendered on a server',
    tags: EVERY,
    holds: { 'each entry imports in plain Node': loading.importsInNode },
  },
  {
    host: 'is open in two tabs',
    tags: ['sonde-session'],
    holds: {
      'they outlive their token with one refresh': outliveTheirToken,
      'refreshes that collide become one, and a sign-out reaches both': sessions.tabsActAsOne,
    },
  },
  {
    host: 'is on another site, with third-party cookies blocked',
    tags: WITH_SESSION,
    holds: {
      'a session needs no cookie': sessions.needsNoCookie,
      'an origin that is not allowed is told the setting': sessions.namesTheSetting,
    },
  },
  ...Object.keys(sessions.STORAGES).map((storage) => ({
    host: `has storage that is ${storage}`,
    tags: WITH_SESSION,
    holds: { 'signing in works': sessions.worksWithStorage(storage) },
  })),
  {
    host: 'sets the root font size',
    tags: DRAWN,
    holds: { 'sizes are the same': styles.ignoreRootFontSize },
  },
  {
    host: 'has loud global CSS',
    tags: DRAWN,
    holds: { 'the look is the same, and no style leaks out': styles.ignoreLoudRules },
  },
  {
    host: 'sets values early or late',
    tags: EVERY,
    holds: {
      'those set before the script has run are honoured': values.honoursEarlyValues,
      'a late api-base is honoured, with no call to the page’s origin': sessions.honoursLateApiBase,
    },
  },
  {
    host: 'moves an element',
    tags: DRAWN,
    holds: { 'it keeps its view, typed text and styles': moves.keepsItsState },
  },
  {
    host: 'removes or empties an attribute',
    tags: EVERY,
    holds: {
      'the property has its default': values.readsDefaults,
      'the default is drawn again': values.drawsDefaults,
    },
  },
  {
    host: 'reveals a chart that was hidden or had no size',
    tags: CHARTS,
    holds: { 'it is drawn like one that was always shown': chart.drawsOnceRevealed },
  },
  {
    host: 'shows a clock change in another zone than the browser’s',
    tags: CHARTS,
    holds: { 'each hour comes once, in order, in the company’s zone': chart.hasEachHourOnce },
  },
  {
    host: 'gets no translations, or only some',
    tags: DRAWN,
    holds: { 'the rest is English': language.fallsBackToEnglish },
  },
  {
    host: 'stays open while its code is replaced',
    tags: DRAWN,
    holds: {
      'a lost view offers a retry that fetches it': loading.retries('views'),
      'so does lost shared code': loading.retries('shared code'),
      'so does a later screen': loading.retriesLaterScreen,
      'so does the chart': loading.retriesChart,
      'code that takes two minutes is given up': loading.givesUp,
    },
  },
  {
    host: 'mounts and removes an element 200 times',
    tags: DRAWN,
    holds: { 'nothing stays behind': leavesNothingBehind },
  },
  {
    host: 'shows two companies side by side',
    tags: WITH_SESSION,
    holds: { 'no request, stored user or event crosses': sessions.keepsCompaniesApart },
  },
]
