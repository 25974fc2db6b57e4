/** Ends the output of vitest with one plain line, for people and programs that read only the end of a log. */
export default class CountReporter {
  onTestRunEnd(modules, unhandledErrors) {
    const states = modules.flatMap((module) => [...module.children.allTests()].map((test) => test.result().state))
    const count = (state) => states.filter((other) => other === state).length
    // A file that fails to load, or a hook that throws, fails no test of its own.
    const suites = modules.flatMap((module) => [module, ...module.children.allSuites()])
    const broken = suites.filter((suite) => suite.errors().length > 0).length + unhandledErrors.length
    const skipped = states.length - count('passed') - count('failed')
    const line = `${count('passed')} passed, ${count('failed') + broken} failed${skipped ? `, ${skipped} skipped` : ''}`
    process.once('exit', () => console.log(line))
  }
}
