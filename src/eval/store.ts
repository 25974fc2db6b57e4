// What an eval has found so far, so that the next goes on from there. It lies where no sandboxed command can read.

import { join } from 'node:path'
import { enabledRoles } from '../engine/setup/setup.ts'
import { checksWith } from '../engine/tasks/checks.ts'
import { packageVersion } from '../package.ts'
import { readInstructions } from '../roles/prompt/prompt.ts'
import type { Crew } from '../runtime/crew.ts'
import { stateFolder, writeStateFile } from '../runtime/launch-record.ts'
import { digest } from '../system/digest.ts'
import { readJson } from '../system/files.ts'
import { thisProcess } from '../system/process.ts'
import type { ProcessId } from '../system/process-id.ts'
import { removeFolder } from '../system/temp-folders.ts'
import type { Attempt } from './attempt.ts'
import type { ExaminedCommit } from './cases.ts'
import { type Contender, crewSetup } from './contenders.ts'
import type { CopyPlace } from './copy.ts'

interface Running {
  process?: ProcessId
  copy?: CopyPlace
}

/** A case holds for as long as the checks stay the same, and a result for as long as all settings and prompts do. */
export class Store {
  private readonly folder: string
  private readonly cases: string
  private readonly results: string

  constructor({ root, setup, state }: Crew) {
    const checks = [packageVersion(), setup.commands.setup, checksWith(setup, []), setup.checks.timeoutSeconds]
    const ofCases = [...checks, setup.sandbox, setup.requiredEnv, setup.delivery.copy, state.baseline]
    const prompts = enabledRoles(setup).map(({ name }) => readInstructions(root, setup, name))
    this.folder = `${stateFolder(root)}.eval`
    this.cases = join(this.folder, 'cases', digest(JSON.stringify(ofCases)))
    this.results = join(this.folder, 'results', digest(JSON.stringify([ofCases, crewSetup(setup), prompts])))
  }

  examined(commit: string): ExaminedCommit | undefined {
    return readJson(join(this.cases, `${commit}.json`))
  }

  saveExamined(commit: string, examined: ExaminedCommit): void {
    writeStateFile(join(this.cases, `${commit}.json`), JSON.stringify(examined))
  }

  attempt(commit: string, contender: Contender): Attempt | undefined {
    return readJson(join(this.results, `${commit}-${contender}.json`))
  }

  saveAttempt(commit: string, contender: Contender, attempt: Attempt): void {
    writeStateFile(join(this.results, `${commit}-${contender}.json`), JSON.stringify(attempt))
  }

  forget(): void {
    for (const name of ['cases', 'results']) removeFolder(join(this.folder, name))
  }

  running(): Running {
    return readJson(join(this.folder, 'running.json')) ?? {}
  }

  /** Records this process and its copy, so that the next eval can remove what a killed one has left. */
  markRunning(copy?: CopyPlace): void {
    const running: Running = { process: thisProcess(), copy: copy && { top: copy.top, dir: copy.dir } }
    writeStateFile(join(this.folder, 'running.json'), JSON.stringify(running))
  }

  markEnded(): void {
    writeStateFile(join(this.folder, 'running.json'), JSON.stringify({ copy: this.running().copy }))
  }
}
