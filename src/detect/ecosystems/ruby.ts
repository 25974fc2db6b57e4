import type { Folder } from '../files/folder.ts'
import { portOfCalls } from '../ports/calls.ts'
import { portInPumaConfig } from '../ports/servers.ts'
import { portMatching, portSetting } from '../ports/text.ts'
import { callsIn } from '../scripts/shell.ts'
import { type Command, defaultPort, type Ecosystem, withEvidence } from '../stack.ts'

export const ruby: Ecosystem = {
  languages: ['Ruby'],
  manifest: /^(Gemfile|gems\.rb)$/,
  detect(folder, file) {
    const gemspec = folder.find(/^[^/]+\.gemspec$/)
    const declarations = [file, gemspec ?? ''].map((name) => folder.code(name)).join('\n')
    const gems = [...declarations.matchAll(/(?:\bgem|_dependency)[ (]+["']([\w-]+)/g)].map(([, gem = '']) => gem)
    const uses = (pattern: RegExp): string | false => gems.some((gem) => pattern.test(gem)) && file
    const rails = folder.has('config/application.rb') && (folder.has('bin/rails') ? 'bin/rails' : 'bundle exec rails')
    const jekyll = uses(/^(jekyll|github-pages)$/) && folder.first('_config.yml')
    return {
      manager: withEvidence(folder, file, 'bundler'),
      execPrefix: 'bundle exec',
      commands: {
        setup: withEvidence(folder, file, 'bundle install'),
        dev: rails ? railsServer(folder, rails) : otherServer(folder, jekyll),
        build: withEvidence(folder, jekyll, 'bundle exec jekyll build'),
        lint:
          withEvidence(folder, uses(/^standard(rb)?$/), 'bundle exec standardrb') ??
          withEvidence(folder, uses(/^rubocop/), 'bundle exec rubocop'),
        test: test(folder, rails),
        e2e: withEvidence(folder, rails && folder.find(/^test\/system\/.*_test\.rb$/), `${rails} test:system`),
      },
      name: /\.name\s*=\s*["']([^"']+)/.exec(declarations)?.[1],
      description: /\.summary\s*=\s*(["'])(.+)\1/.exec(declarations)?.[2],
    }
  },
}

function test(folder: Folder, rails: string | false): Command | undefined {
  const minitest = folder.find(/^(test|spec)\/(.*\/)?(.*_(test|spec)|(test|spec)_(?!helper).*)\.rb$/)
  const helper = folder.code('spec/spec_helper.rb')
  const rspec = !/\bminitest\b/.test(helper) && folder.find(/^spec\/.*_spec\.rb$/)
  const hasTask = /\b(TestTask|task[ (]+:?["']?test\b)/.test(folder.code('Rakefile'))
  return (
    withEvidence(folder, rspec, 'bundle exec rspec') ??
    withEvidence(folder, rails && minitest, `${rails} test`) ??
    withEvidence(folder, hasTask && minitest && 'Rakefile', 'bundle exec rake test')
  )
}

function railsServer(folder: Folder, rails: string): Command {
  const usual = portInPumaConfig(folder) ?? defaultPort('Rails', 3000)
  if (!folder.has('bin/dev'))
    return { ...withEvidence(folder, 'config/application.rb', `${rails} server`), port: usual }
  // bin/dev also starts the asset watchers of Procfile.dev.
  const web = /^web:(.*)/m.exec(folder.text('Procfile.dev'))?.[1] ?? ''
  const exported = portMatching(folder, 'bin/dev', /\bPORT=\D{0,12}(\d{4,5})\b/)
  const calls = callsIn(folder, `${exported ? `PORT=${exported.value}` : ''} ${web}`)
  return { ...withEvidence(folder, 'bin/dev', 'bin/dev'), port: portOfCalls(calls) ?? exported ?? usual }
}

function otherServer(folder: Folder, jekyll: string | false | undefined): Command | undefined {
  if (jekyll) {
    const port = portSetting(folder, jekyll, folder.read(jekyll, 'yaml').get('port').text)
    return { ...withEvidence(folder, jekyll, 'bundle exec jekyll serve'), port: port ?? defaultPort('Jekyll', 4000) }
  }
  if (!folder.has('config.ru') || folder.find(/^[^/]+\.gemspec$/)) return undefined
  return { ...withEvidence(folder, 'config.ru', 'bundle exec rackup'), port: defaultPort('rackup', 9292) }
}
