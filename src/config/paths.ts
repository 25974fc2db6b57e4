/** Where the crew's files lie, from the repository's root. */
export const CREW_DIR = '.agent-crew'
export const CONFIG_FILE = `${CREW_DIR}/team.config.yaml`
export const FLOWS_DIR = `${CREW_DIR}/flows`
export const DOMAINS_DIR = `${CREW_DIR}/domains`
export const KNOWLEDGE_DIR = `${CREW_DIR}/knowledge`
export const AGENTS_DIR = `${CREW_DIR}/agents`
export const RULES_DIR = `${CREW_DIR}/rules`
export const SUBAGENTS_DIR = '.claude/agents'
export const TEMPLATES_DIR = `${CREW_DIR}/templates`
export const INBOX_DIR = `${CREW_DIR}/.inbox`
export const PROTOCOL_FILE = `${CREW_DIR}/agents/_shared/protocol.md`
export const PROJECT_FILE = `${CREW_DIR}/agents/_shared/project.md`

export function rolePromptFile(role: string): string {
  return `${AGENTS_DIR}/${role}/CLAUDE.md`
}

export function standardFile(name: string): string {
  return `${KNOWLEDGE_DIR}/standards/${name}.md`
}
