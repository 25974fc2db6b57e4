# Runs at launch while knowledge/onboarding.md is missing, and on `agentcrew onboard --refresh`.
workspace: none
exclusive: true
steps:
  - name: onboarding
    role: teamlead
    output: .agent-crew/knowledge/onboarding.md
    prompt: |
      Learn this project well enough to brief a new colleague. Read its README and docs, the entry points, the key
      modules, a few tests and the recent git log. If notes exist in .agent-crew/knowledge/, keep what is still true.
      1. Write .agent-crew/knowledge/architecture.md: modules, entry points, and the key paths through the code.
      2. Report. The body is saved as it is, as onboarding.md there: the domain, the conventions, the active areas.
      3. Show the user a short summary (stack, architecture, active areas, risks), say that both files are theirs to
         commit, and ask what to work on.
      Keep each file to a page of what you saw, with paths. For an empty project, say just that.
