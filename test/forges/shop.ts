import { forgeCrew, SHORT } from '../pulls/crew.ts'

export const CHAIN = { A: {}, B: { needs: ['A'] }, C: { needs: ['A', 'B'] } }
export const TITLES = ['[A] Build A', '[B] Build B', '[C] Build C']

/** A crew with a forge, whose tickets land as soon as the test has built them. */
export async function shop(name, tickets = CHAIN, options = {}) {
  const crew = await forgeCrew(name, tickets, { flow: SHORT, ...options })
  return {
    ...crew,
    /** What `publish` did to each ticket's issue, such as `A create #1`. */
    published: async (...args) =>
      (await crew.json('publish', ...args)).issues.map(
        ({ id, action, closes, number }) => `${id} ${action}${closes ? '+close' : ''} #${number}`,
      ),
    async land(id, attempt = 1) {
      await crew.build(id, undefined, attempt)
      await crew.ended(id)
    },
  }
}
