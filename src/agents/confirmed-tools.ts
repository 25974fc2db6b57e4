/** The lead's tools that carry out a decision of the user's. The agent's own dialog is what makes it theirs. */
export const CONFIRMED_TOOLS = ['decide', 'retry_task', 'push']
