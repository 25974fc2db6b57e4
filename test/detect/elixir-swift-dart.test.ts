import { expect, test } from 'vitest'
import { detected, lines } from './detected.ts'

const usesPhoenix = { 'mix.exs': 'defp deps, do: [{:phoenix, "~> 1.7"}]', 'test/cart_test.exs': '' }

test('Phoenix listens where its development config says', async () => {
  const config = 'config :shop, ShopWeb.Endpoint, http: [ip: {127, 0, 0, 1}, port: 4100]'
  expect(await detected({ ...usesPhoenix, 'config/dev.exs': config })).toMatchObject({
    manager: 'mix',
    setup: 'mix deps.get',
    dev: 'mix phx.server',
    port: 4100,
    test: 'mix test',
  })
})

test('a library for Phoenix has no server', async () => {
  expect(await detected(usesPhoenix)).toMatchObject({ dev: null, test: 'mix test' })
})

test('a Swift package tests only if it has a test target', async () => {
  const library = await detected({ 'Package.swift': '.target(name: "Cart"), .testTarget(name: "CartTests")' })
  expect(library).toMatchObject({ manager: 'swift', build: 'swift build', test: 'swift test', dev: null })
  const server = await detected({ 'Package.swift': '.package(url: "vapor/vapor.git"), .executableTarget(name: "App")' })
  expect(server).toMatchObject({ dev: 'swift run', port: 8080, test: null })
})

test('a Dart package', async () => {
  expect(await detected({ 'pubspec.yaml': 'name: cart', 'test/cart_test.dart': '' })).toMatchObject({
    manager: 'dart',
    setup: 'dart pub get',
    lint: 'dart analyze',
    test: 'dart test',
    dev: null,
  })
})

test('a Flutter app runs, but has no port and no build', async () => {
  const found = await detected({
    'pubspec.yaml': 'dependencies: { flutter: { sdk: flutter } }',
    'lib/main.dart': '',
    'test/cart_test.dart': '',
    'integration_test/app_test.dart': '',
    'android/build.gradle': '',
  })
  expect(found).toMatchObject({
    manager: 'flutter',
    dev: 'flutter run',
    port: null,
    build: null,
    test: 'flutter test',
    e2e: 'flutter test integration_test',
  })
})

test.for([
  [{ 'pubspec.yaml': 'name: root', 'melos.yaml': 'scripts: { test: { exec: dart test } }' }, 'melos'],
  [
    { 'pubspec.yaml': lines('dev_dependencies: { melos: any }', 'melos: { scripts: { test: dart test } }') },
    'dart run melos',
  ],
])('Melos runs the scripts of a workspace (%#)', async ([files, melos]) => {
  const found = await detected({ ...files, 'packages/cart/pubspec.yaml': 'name: cart' })
  expect(found).toMatchObject({ setup: `${melos} bootstrap`, test: `${melos} run --no-select test` })
})
