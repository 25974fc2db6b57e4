// Asks the user about the hosts that an agent in the sandbox wants, and that its policy does not list.
import type { Log } from '../../agents/acp/events.ts'
import type { Crew } from '../../runtime/crew.ts'
import { describeRefused, refusedHost } from '../../sandbox/refusals.ts'
import type { RoleAndRun } from '../../system/identity.ts'
import { askForHost } from '../sandbox/permission.ts'

export class HostAsks {
  private readonly answers = new Map<string, Promise<boolean>>()
  private open = 0

  constructor(
    private readonly crew: Crew,
    private readonly who: RoleAndRun,
    private readonly log: Log,
  ) {}

  get isWaiting(): boolean {
    return this.open > 0
  }

  /** The connection waits for the answer. The user is asked about each host once, and only during a run. */
  readonly mayReach = (host: string, port: number): Promise<boolean> => {
    const key = `${host}:${port}`
    const answer = this.answers.get(key) ?? this.ask(host, port)
    this.answers.set(key, answer)
    return answer
  }

  private async ask(host: string, port: number): Promise<boolean> {
    const refused = refusedHost(host, port)
    this.open++
    const answer = this.who.run && (await askForHost(this.crew, this.who, refused))
    this.open--
    if (answer !== 'yes') this.log({ type: 'notice', text: describeRefused([refused]) })
    return answer === 'yes'
  }
}
