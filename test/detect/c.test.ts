import { expect, test } from 'vitest'
import { detected, lines } from './detected.ts'

test('CMake without tests only builds', async () => {
  expect(
    await detected({ 'CMakeLists.txt': lines('project(cart)', '# enable_testing()'), 'cart.cpp': '' }),
  ).toMatchObject({
    languages: ['C++'],
    manager: 'cmake',
    build: 'cmake -S . -B build && cmake --build build',
    test: null,
  })
})

test('CTest runs after a build that has the tests switched on', async () => {
  const found = await detected({ 'CMakeLists.txt': lines('option(CART_BUILD_TESTS "Tests" OFF)', 'include(CTest)') })
  expect(found.test.split(' && ')).toEqual([
    'cmake -S . -B build -DCART_BUILD_TESTS=ON',
    'cmake --build build',
    'ctest --test-dir build --output-on-failure --no-tests=error',
  ])
})

test('C with a makefile alone', async () => {
  const found = await detected({ Makefile: lines('all: cart', 'check: cart', '\t./cart --self-test'), 'cart.c': '' })
  expect(found).toMatchObject({ manager: 'make', build: 'make', test: 'make check' })
})
