// The kinds of ask, with what each and its answers are called on the page and on the phone.

/** The ask's topic, and the labels for yes, no and a free-text answer. An answer with no label is not offered. */
type AskLabels = { about: string; yes?: string; no?: string; words?: string }

const labels = (about: string, yes?: string, no?: string, words?: string): AskLabels => ({ about, yes, no, words })
const stuck = (about: string): AskLabels => labels(about, 'Try again', 'Give up', 'Try with guidance')

/** Journals store these keys, so none may be renamed or removed. */
export const ASK_LABELS = {
  bound: stuck('Out of attempts'),
  failed: stuck('A step has failed'),
  blocked: stuck('Cannot go on'),
  stall: stuck('No report'),
  unverified: labels('No test has run', 'Approve', 'Give up', 'Send back'),
  approval: labels('Approval', 'Approve', 'Give up', 'Send back'),
  baseline: labels('Checks were failing already', 'Land it', 'Give up', 'Send back'),
  step: labels('Your step', 'Pass', 'Fail', 'Send back'),
  drafts: labels('Proposed tasks', 'Start them', 'Give up', 'Send back'),
  children: labels('Unfinished subtasks', 'Go on without them', 'Give up'),
  merge: labels('Merge', 'Merge it', 'Give up', 'Send back'),
  forge: labels('The forge', 'Try again now', 'Give up'),
  closed: labels('Its issue is closed', 'Build it', 'Give up'),
  workspace: labels('Its lane', 'Try again', 'Leave the files'),
  budget: labels('Budget reached', 'Allow as much again', 'Stop here'),
  question: labels('Question', 'Yes', 'No', 'Answer'),
  permission: labels('Permission', 'Allow once', 'Refuse', 'Refuse with reason'),
  startup: labels('A dialog in its pane'),
  login: labels('Login', 'Try again', 'Leave it'),
  crash: labels('Keeps crashing', 'Start it again', 'Leave it off'),
  errors: labels('Requests keep failing', 'Try again', 'Leave it waiting'),
  limit: labels('Usage limit reached', 'Try again now', 'Wait for the reset'),
  runaway: labels('Stopped at a limit', 'Let it go on', 'Leave it'),
  chatter: labels('Cut off', 'Let them go on', 'Keep them cut off'),
}
/** An additional keyword answer that some asks accept besides yes and no. */
export const THIRD_ANSWERS: Partial<Record<keyof typeof ASK_LABELS, { word: string; label: string }>> = {
  forge: { word: 'local', label: 'Commit it here instead' },
  closed: { word: 'done', label: 'Count it as delivered' },
}
