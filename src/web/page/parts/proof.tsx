// What has been established about a task's change, and what each judge ran.
import type { VNode } from 'preact'
import type { TaskDetail } from '../../../api/types.ts'
import { path } from '../api-client.ts'
import { sanitizeText } from '../format.ts'
import { Section } from './common.tsx'
import { TextWithCode } from './markdown.tsx'
import { Output } from './output.tsx'

type ProofView = NonNullable<TaskDetail['proof']>

export function Proof({ task, proof }: { task: string; proof: ProofView }): VNode {
  const open = proof.findings.filter(({ gates, accepted }) => gates && !accepted)
  return (
    <Section title="Proof">
      <div class="proof stack">
        <ul class="summary">
          {proof.summary.map((line) => (
            <li class={open.some(({ id }) => line.startsWith(`${id}: `)) ? 'unaccepted' : undefined}>
              <TextWithCode text={line} />
            </li>
          ))}
        </ul>
        {proof.judges.map((judge) => (
          <JudgeEvidence key={judge.run} task={task} judge={judge} />
        ))}
      </div>
    </Section>
  )
}

function JudgeEvidence({ task, judge }: { task: string; judge: ProofView['judges'][number] }): VNode {
  const { step, commands, omitted_commands: omitted, screenshots } = judge
  return (
    <>
      {commands && commands.length > 0 && (
        <details class="panel">
          <summary>What {step} ran</summary>
          <ol class="stack">
            {commands.map(({ command, output, failed }) => (
              <li>
                <p class="command">
                  <code>{sanitizeText(command)}</code> {failed && <span class="failed">failed</span>}
                </p>
                {output && <Output text={output} />}
              </li>
            ))}
          </ol>
          {omitted > 0 && <p class="muted">{omitted} more, from the middle of the run, were not kept.</p>}
        </details>
      )}
      <Screenshots task={task} step={step} files={screenshots} />
    </>
  )
}

interface ScreenshotsProps {
  task: string
  step: string
  files?: string[]
}

export function Screenshots({ task, step, files = [] }: ScreenshotsProps): VNode | null {
  if (!files.length) return null
  return (
    <ul class="screenshots" aria-label={`Screenshots of ${step}`}>
      {files.map((file, index) => {
        const address = `/api/v1${path`/tasks/${task}/screenshots/${file.slice(file.lastIndexOf('/') + 1)}`}`
        return (
          <li key={file}>
            <a href={address} target="_blank" rel="noopener">
              <img src={address} alt={`Screenshot ${index + 1} of ${step}`} />
            </a>
          </li>
        )
      })}
    </ul>
  )
}
