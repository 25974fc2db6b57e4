// Preloaded into one process of the crew, so that a test need not wait for a deadline.
const { now } = Date
Date.now = () => now() + Number(process.env.CLOCK_AHEAD_MS)
