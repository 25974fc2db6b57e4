const NESTING =
  /^(CLAUDECODE|CLAUDE_PID|CLAUDE_PROJECT_DIR|CLAUDE_ENV_FILE|CLAUDE_CODE_(ENTRYPOINT|SESSION_ID|SSE_PORT|EXECPATH|CHILD_SESSION|MESSAGING_\w+))$/

/** What a Claude Code shell sets for its own children. A role that inherited these would take itself for one. */
export function isNestingVariable(name: string): boolean {
  return NESTING.test(name)
}
