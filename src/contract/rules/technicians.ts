/**
 * What someone may do at a company, from the most to the least. A responder may do what the
 * company's own users may: work on incidents and upload logs.
 */
export const TECHNICIAN_ROLES = ['admin', 'responder', 'read_only'] as const

export type TechnicianRole = (typeof TECHNICIAN_ROLES)[number]
