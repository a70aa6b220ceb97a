import { describe } from 'vitest'
import { firstJourney } from '../support/first-journey.ts'

describe('from sign-up to a threat on the timeline', () => firstJourney())
