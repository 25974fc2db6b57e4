import { expect, test } from 'vitest'
import { detected, lines, packageJson } from './detected.ts'

const rails = { Gemfile: 'gem "rails"', 'config/application.rb': '', 'bin/rails': '' }

test('a gem runs RSpec and RuboCop through Bundler', async () => {
  expect(
    await detected({ Gemfile: lines('gem "rubocop"', '# gem "standard"'), 'spec/cart_spec.rb': '' }),
  ).toMatchObject({
    manager: 'bundler',
    setup: 'bundle install',
    test: 'bundle exec rspec',
    lint: 'bundle exec rubocop',
    dev: null,
  })
})

test('Minitest runs through Rake, even in a folder named spec', async () => {
  const found = await detected({
    Gemfile: '',
    Rakefile: 'Rake::TestTask.new',
    'spec/spec_helper.rb': 'require "minitest/autorun"',
    'spec/cart_spec.rb': '',
  })
  expect(found.test).toBe('bundle exec rake test')
})

test("Rails listens on Puma's port, and its system tests are the e2e", async () => {
  const found = await detected({
    ...rails,
    'config/puma.rb': 'port ENV.fetch("PORT", 3200)',
    'test/system/cart_test.rb': '',
  })
  expect(found).toMatchObject({
    dev: 'bin/rails server',
    port: 3200,
    test: 'bin/rails test',
    e2e: 'bin/rails test:system',
  })
})

test("bin/dev takes its port from the Procfile's web process", async () => {
  const found = await detected({
    ...rails,
    'bin/dev': '',
    'Procfile.dev': lines('js: vite', 'web: bin/rails server -p 3300'),
  })
  expect(found).toMatchObject({ dev: 'bin/dev', port: 3300 })
})

test('a PHP library runs its Composer scripts, or else its configured tools', async () => {
  const composer = JSON.stringify({
    scripts: { test: ['@unit'], unit: 'phpunit' },
    'require-dev': { 'phpstan/phpstan': '2' },
  })
  expect(await detected({ 'composer.json': composer, 'phpstan.neon': '' })).toMatchObject({
    manager: 'composer',
    test: 'composer run test',
    lint: 'vendor/bin/phpstan analyse',
    dev: null,
  })
})

test('Laravel serves the pages, and Vite only builds the assets', async () => {
  const found = await detected({
    'composer.json': '{}',
    artisan: '',
    'phpunit.xml': '',
    'routes/web.php': '',
    'package.json': packageJson({ dev: 'vite', build: 'vite build' }),
  })
  expect(found).toMatchObject({
    manager: 'composer',
    setup: 'composer install && npm install',
    dev: 'php artisan serve',
    port: 8000,
    build: 'npm run build',
    test: 'php artisan test',
  })
})
