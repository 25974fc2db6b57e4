import { expect, test } from 'vitest'
import { claudeHeadless } from '../../src/agents/claude/headless.ts'
import { WORD_JOINER, withoutAgentMentions, withoutPersonMentions } from '../../src/engine/tasks/mentions.ts'

test('for an agent, whatever could be attached is escaped', () => {
  expect(withoutAgentMentions('@.env @"a b" @agent-x @server:x')).toBe('\\@.env \\@"a b" \\@agent-x \\@server:x')
  const plain = '@@ -1 +1 @@ @Override a@b.c'
  expect(withoutAgentMentions(plain)).toBe(plain)
})

test('for a headless run, only a file that exists is escaped', () => {
  expect(claudeHeadless.quote('@LICENSE, @"package.json" @src#L1 @no/such.ts', process.cwd())).toBe(
    '\\@LICENSE, \\@"package.json" \\@src#L1 @no/such.ts',
  )
})

test('on a forge nobody is called, and links and fenced code stay as they are', () => {
  const calling = '@ada, (@acme/team) @a/@b\n> ```\n> @bob\n> ```\n```\n@eve'
  expect(withoutPersonMentions(calling)).toBe(calling.replaceAll('@', `@${WORD_JOINER}`))
  const plain = 'ada@shop.test `@Override` https://shop.test/package/@acme/cart\n```\nimport "@acme/cart"\n```'
  expect(withoutPersonMentions(plain)).toBe(plain)
})
