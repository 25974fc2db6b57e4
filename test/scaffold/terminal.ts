import { until } from '../support/sandbox.ts'

/** Runs the installed command in a tmux pane, as a person would. */
export function inTerminal(box, ...args) {
  // The trap keeps the shell alive at a Ctrl-C, and leaves the signal as it is for the command.
  const script = 'trap : INT; agentcrew "$@"; echo "exit code $?"; exec sleep 600'
  box.tmux('new-session', '-d', '-x', '200', '-y', '100', '-c', box.dir, 'sh', '-c', script, 'sh', ...args)
  const screen = () => box.tmux('capture-pane', '-p', '-J', '-S', '-')
  const sees = (text) =>
    until(`"${text}"`, () => screen().includes(text)).catch((error) => {
      throw new Error(`${error.message} in:\n${screen()}`)
    })
  return {
    screen,
    /** Presses `keys` once `text` is on the screen. */
    async at(text, ...keys) {
      await sees(text)
      if (keys.length > 0) box.tmux('send-keys', ...keys)
    },
    async exitCode() {
      await sees('exit code')
      return Number(/exit code (\d+)/.exec(screen())[1])
    },
  }
}

/** Every question of a first init, as it is asked where gstack is not installed. */
export const QUESTIONS = {
  commands: 'Use these commands and this port?',
  roles: 'Optional roles',
  language: 'Language in which',
  gstack: 'Run it once you have confirmed the plan?',
  plan: 'Write these files?',
}

/** Takes the default at each question before `last`, and waits for that one. */
export async function enterUpTo(terminal, last) {
  const questions = Object.values(QUESTIONS)
  for (const question of questions.slice(0, questions.indexOf(last))) await terminal.at(question, 'Enter')
  await terminal.at(last)
}
