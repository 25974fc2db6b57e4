import { expect, test } from 'vitest'
import { remember } from '../../src/roles/prompt/memory.ts'
import { only, uncheckedCrew } from '../support/live.ts'

test('a pane has each note once: in its prompt if it was there at the start, and otherwise in the assignment', async () => {
  const crew = await uncheckedCrew({ launch: false, config: only('teamlead', 'dev') })
  remember(crew.dir, 'teamlead', 'The cart holds ten items.')
  await crew.ok('launch', '--detach')
  await crew.becomes('dev', 'idle')
  remember(crew.dir, 'teamlead', 'The cart is emptied at night.')
  await crew.add('Add a cart')
  await crew.hears('teamlead', 'Run: TASK-1.review.1')
  const [build, review] = ['build', 'review'].map((step) => crew.cues.find(({ run }) => run?.step === step))
  expect(build.request.system.match(/The cart .*/g)).toEqual(['The cart holds ten items.'])
  expect(build.text.match(/The cart .*/g)).toEqual(['The cart is emptied at night.'])
  expect(build.request.system + build.request.history + build.request.fresh).not.toContain('You hold no run')
  expect(build.text).toContain('`try_base`')
  expect(review.text).toContain('None of that becomes part of the change')
})
