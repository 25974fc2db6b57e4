import { type ComponentChild, Fragment, type VNode } from 'preact'
import { useState } from 'preact/hooks'
import { HIDDEN_CHARACTER, nameOfHidden } from '../../../system/hidden-characters.ts'
import { filesToOpen, type PatchFile, type PatchLine, type Place, placeOf } from '../patch.ts'
import { CommentBox, type Comments, describePlace } from './comments.tsx'

const SIGNS: Record<PatchLine['kind'], string> = { added: '+', removed: '−', same: '', note: '' }
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 }

export function Diff({ files, comments }: { files: PatchFile[]; comments: Comments }): VNode {
  const open = filesToOpen(files)
  return (
    <div class="stack">
      {files.map((file, index) => (
        <FileDiff key={`${index} ${file.name}`} file={file} startsOpen={open.has(file)} comments={comments} />
      ))}
    </div>
  )
}

function FileDiff({ file, startsOpen, comments }: { file: PatchFile; startsOpen: boolean; comments: Comments }): VNode {
  const [isOpen, setOpen] = useState(startsOpen)
  const first = file.lines.find(({ kind }) => kind !== 'note')
  return (
    <details class="panel diff" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <span class="name">{revealed(file.name)}</span>
        <span class="plus">+{file.added}</span>
        <span class="minus">−{file.removed}</span>
      </summary>
      {isOpen &&
        file.lines.map((line, index) => {
          const place = placeOf(file, line)
          const comment = place && comments.at(place)
          return (
            <Fragment key={index}>
              <Line line={line} place={place} isTabStop={line === first} comments={comments} />
              {comment && <CommentBox comment={comment} comments={comments} />}
            </Fragment>
          )
        })}
    </details>
  )
}

interface LineProps {
  line: PatchLine
  place?: Place
  /** A file has one stop for Tab, from which the arrow keys reach its other lines. */
  isTabStop: boolean
  comments: Comments
}

function Line({ line: { kind, text, before, after }, place, isTabStop, comments }: LineProps): VNode {
  return (
    <div class="line" data-kind={kind}>
      {place ? (
        <button
          type="button"
          class="gutter"
          tabIndex={isTabStop ? 0 : -1}
          aria-label={`Comment on ${describePlace(place)}`}
          onClick={() => comments.open(place)}
          onKeyDown={moveFocus}
        >
          <span class="number">{before}</span>
          <span class="number">{after}</span>
          <span class="sign">{SIGNS[kind]}</span>
        </button>
      ) : (
        <span />
      )}
      <span class="code">{revealed(text)}</span>
    </div>
  )
}

function moveFocus(event: KeyboardEvent): void {
  const step = STEPS[event.key]
  if (!step) return
  event.preventDefault()
  const button = event.currentTarget as HTMLElement
  const all = [...(button.closest('.diff')?.querySelectorAll<HTMLElement>('.gutter') ?? [])]
  all[all.indexOf(button) + step]?.focus()
}

/** Nothing is stripped from code under review: a character that cannot be seen is shown by its name. */
function revealed(text: string): ComponentChild[] {
  return text
    .split(HIDDEN_CHARACTER)
    .map((piece, index) => (index % 2 ? <span class="hidden-character">{nameOfHidden(piece)}</span> : piece))
}
