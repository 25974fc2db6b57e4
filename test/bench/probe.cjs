// Loaded into the crew's MCP servers. It notes when a call of `report` arrives, before any of their own code sees it.
const { appendFileSync } = require('node:fs')

if (process.argv[1]?.endsWith('mcp.js')) {
  const { stdin } = process
  const emit = stdin.emit.bind(stdin)
  stdin.emit = (event, ...values) => {
    const at = Number(process.hrtime.bigint()) / 1e6
    if (event === 'data' && values[0].includes('"name":"report"')) appendFileSync(process.env.BENCH_ARRIVAL, ` ${at}`)
    return emit(event, ...values)
  }
}
