import { KNOWLEDGE_DIR } from '../../config/paths.ts'
import { isOnboardingDue } from '../../crew/launch.ts'
import { act } from '../../crew/reconcile.ts'
import { describeProgress, taskView } from '../../crew/views/tasks.ts'
import { addOnboarding } from '../../engine/tasks.ts'
import { openCrew, steererOf } from '../open-crew.ts'
import { print } from '../output.ts'
import type { Invocation } from '../spec.ts'

export async function run({ cwd, flags }: Invocation<{ refresh?: boolean }>): Promise<void> {
  const crew = await openCrew(cwd)
  steererOf(crew, 'start the onboarding')
  if (!flags.refresh && crew.setup.onboardingFlow && !isOnboardingDue(crew.root, crew.setup)) {
    return print(`The crew has its notes in ${KNOWLEDGE_DIR}/. \`agentcrew onboard --refresh\` renews them.`)
  }
  const id = await act(crew, addOnboarding)
  print(`${id} is ${describeProgress(taskView(crew, id))}.`)
}
