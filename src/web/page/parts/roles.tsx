import type { VNode } from 'preact'
import type { RoleView, TriggerView } from '../../../api/types.ts'
import { pluralize } from '../../../system/format.ts'
import { postThenSay } from '../api-client.ts'
import { cost, duration, formatTime, sanitizeText } from '../format.ts'
import { useAction, usePage } from '../hooks.ts'
import { hrefOf } from '../route.ts'
import { colourOf } from '../states.ts'
import { Elapsed, Problem, Status } from './common.tsx'
import { ActionButton } from './controls.tsx'
import { TextWithCode } from './markdown.tsx'

const RUNS_SHOWN = 5

export function RoleList({ current }: { current?: string }): VNode {
  const { roles, triggers } = usePage().snapshot
  return (
    <ul class="roles">
      {roles.map((role) => (
        <Role key={role.name} role={role} isCurrent={role.name === current} />
      ))}
      {triggers.map((trigger) => (
        <Trigger key={trigger.flow} trigger={trigger} />
      ))}
    </ul>
  )
}

function Role({ role, isCurrent }: { role: RoleView; isCurrent: boolean }): VNode {
  const { snapshot } = usePage()
  const runs = snapshot.runs.filter((run) => run.role === role.name && run.state === 'open')
  const spent = snapshot.cost.roles[role.name]
  return (
    <li>
      <div class="who">
        <span class="swatch" style={{ background: colourOf(snapshot, role.name) }} />
        <a href={hrefOf('roles', role.name)} aria-current={isCurrent ? 'page' : undefined}>
          {role.name}
        </a>
        {role.state === 'off' && role.runner !== 'tmux' ? (
          <span class="muted">{role.runner === 'manual' ? 'by hand' : role.runner}</span>
        ) : (
          <Status state={role.state} />
        )}
        <span class="amount">{spent && cost(spent)}</span>
      </div>
      {role.retry_at && <p class="holds">until {formatTime(role.retry_at, false)}</p>}
      {runs.slice(0, RUNS_SHOWN).map(({ id, task, started, queued, stopped }) => (
        <a key={id} class="holds" href={hrefOf('runs', id)} title={id}>
          <span class="clipped">{snapshot.tasks.find((one) => one.id === task)?.title}</span>
          <span class="amount">
            <TaskCost id={task} />
            {stopped ? 'stopped' : <Elapsed since={started ?? queued} />}
          </span>
        </a>
      ))}
      {runs.length > RUNS_SHOWN && <p class="holds">and {pluralize(runs.length - RUNS_SHOWN, 'more run')}</p>}
      {role.doing && (
        <p class="holds muted">
          <span class="clipped" title={role.doing}>
            {sanitizeText(role.doing)}
          </span>
        </p>
      )}
    </li>
  )
}

function TaskCost({ id }: { id: string }): VNode | null {
  const spent = usePage().snapshot.cost.tasks[id]
  return spent ? <span title={`What ${id} has cost so far`}>{cost(spent)} · </span> : null
}

function Trigger({ trigger }: { trigger: TriggerView }): VNode {
  const { flow, on, every_seconds: seconds, next_at: next, waits_for: obstacle } = trigger
  const action = useAction()
  const wish = on ? 'off' : 'on'
  const toggle = (): Promise<string> => postThenSay('/trigger', `The trigger of ${flow} is ${wish}.`, { wish, flow })
  const turn = next
    ? `next at ${formatTime(next, false)}${obstacle ? `, and waits for ${obstacle}` : ''}`
    : 'switched off'
  return (
    <li>
      <div class="trigger">
        <p>
          <strong>{flow}</strong>
          <br />
          <span class="muted">
            Every {duration(seconds * 1000)}, <TextWithCode text={turn} />
          </span>
        </p>
        <ActionButton action={action} work={toggle}>
          Switch {wish}
        </ActionButton>
      </div>
      <Problem problem={action.problem} />
    </li>
  )
}
