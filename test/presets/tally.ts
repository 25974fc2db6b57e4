// A small product that exists only as a PRD, and scripted roles that plan, build and review it.
import { stringify } from 'yaml'
import { bash, liveCrew, report } from '../support/live.ts'
import { CONFIG } from '../support/project.ts'

const PRD = `# Tally

A Node library for writers, with no dependencies. Given a text, it counts the words and the lines.
An empty text has none of either.
`

/** Each exports the function \`name\`, which gives \`result\` for \`input\`. */
const WORK = {
  'TALLY-1': { name: 'clean', needs: [], code: 'text.trim()', input: ' a ', result: 'a' },
  'TALLY-2': { name: 'words', needs: ['TALLY-1'], code: 'clean(text).split(/\\s+/).length', input: 'a b', result: 2 },
  'TALLY-3': { name: 'lines', needs: ['TALLY-1'], code: "clean(text).split('\\n').length", input: 'a\nb', result: 2 },
  'TIME-1': {
    name: 'minutes',
    needs: ['TALLY-1'],
    code: 'Math.ceil(clean(text).length / 1000)',
    input: 'a',
    result: 1,
  },
}
export const FIRST = ['TALLY-1', 'TALLY-2', 'TALLY-3']

const checkOf = (id) => `node --test test/${WORK[id].name}.test.js`

export function sourcesOf(id) {
  const { name, needs, code, input, result } = WORK[id]
  const imports = needs.map((need) => `import { ${WORK[need].name} } from './${WORK[need].name}.js'\n`)
  return {
    ...(!needs.length && { 'package.json': '{ "name": "tally", "type": "module" }\n' }),
    [`src/${name}.js`]: `${imports.join('')}export const ${name} = (text) => ${code}\n`,
    [`test/${name}.test.js`]: `import assert from 'node:assert'
import test from 'node:test'
import { ${name} } from '../src/${name}.js'

test('${name}', () => assert.equal(${name}(${JSON.stringify(input)}), ${JSON.stringify(result)}))
`,
  }
}

export function documentOf(id, changed = {}) {
  const { name, needs, input, result } = WORK[id]
  const fields = {
    id,
    title: `Add ${name}()`,
    needs,
    scope: Object.keys(sourcesOf(id)),
    check: checkOf(id),
    ...changed,
  }
  return `---\n${stringify(fields)}---

## Interfaces

\`export const ${name} = (text: string) => ${typeof result}\`, in \`src/${name}.js\`.

## Acceptance

- [ ] \`${name}(${JSON.stringify(input)})\` gives ${JSON.stringify(result)}.
`
}

const idsFor = (cue) => (cue.run.task === 'PLAN-1' ? FIRST : ['TIME-1'])

const PARTS = {
  async *breakdown(cue, crew) {
    const module = cue.run.task === 'PLAN-1' ? 'docs/prd/01-tally' : 'docs/prd/02-time'
    yield* crew.edit(`${module}/README.md`, `# ${module}\n`)
    for (const id of idsFor(cue)) yield* crew.edit(`${module}/tickets/${id}-${WORK[id].name}.md`, documentOf(id))
    yield report(cue)
  },
  async *briefs(cue, crew) {
    for (const id of idsFor(cue)) yield* crew.edit(`docs/briefs/${id}-${WORK[id].name}.md`, documentOf(id))
    yield report(cue)
  },
  async *plan(cue) {
    const { name, code } = WORK[cue.run.task]
    yield report(cue, 'pass', { body: `## Approach\n\nOne function in src/${name}.js, which gives \`${code}\`.` })
  },
  async *build(cue, crew) {
    for (const [path, text] of Object.entries(sourcesOf(cue.run.task))) yield* crew.edit(path, text)
    const { isError, text } = yield bash(checkOf(cue.run.task))
    yield report(cue, isError ? 'blocked' : 'pass', { body: isError ? text : 'Built as asked. Its check passes.' })
  },
  async *review(cue) {
    // Under the hub, a pane reads a lane that lies outside its own folder.
    const file_path = `${cue.run.workspace}/src/${WORK[cue.run.task].name}.js`
    const { text } = yield { tool: 'Read', input: { file_path } }
    const met = text.includes('export const')
    yield report(cue, met ? 'pass' : 'blocked', { body: text, acceptance: [{ met, evidence: 'I read its test.' }] })
  },
}

/** The repository has a PRD, what `init` writes, and nothing else. */
export async function tally(preset, { parts = {} } = {}) {
  const crew = await liveCrew({ launch: false, onboarded: false, parts: { ...PARTS, ...parts } })
  crew.git('rm', '-rq', '.')
  crew.write('docs/PRD.md', PRD)
  await crew.ok('init', '--yes', '--preset', preset)
  const commit = (subject) => {
    crew.git('add', '-A')
    crew.git('commit', '-qm', subject)
  }
  commit('Write the PRD')
  return {
    ...crew,
    commit,
    /** Edits the config as its comment says. */
    async use(agent, ...roles) {
      const line = new RegExp(`^  (${roles.join('|')}): .*`, 'gm')
      crew.write(CONFIG, crew.read(CONFIG).replace(line, `  $1: { agent: ${agent} }`))
      const { code, stderr } = await crew.run('sync')
      if (code || stderr) throw new Error(stderr)
      commit(`Use ${agent}`)
    },
    deliver: (...flags) => crew.ok('start', '--autonomous', '--lanes', '4', '--wait', ...flags),
    /** The agents, or the models, that have played each role. */
    played(key) {
      const cues = crew.cues.filter(({ run }) => run)
      const of = (role) => [...new Set(cues.filter((cue) => cue.role === role).map(({ request }) => request[key]))]
      return Object.fromEntries(cues.map(({ role }) => [role, of(role).join()]))
    },
  }
}
