import { posix } from 'node:path'
import { quote } from 'shlex'
import type { Folder } from '../files/folder.ts'
import { isAside, isBackEnd, isFrontEnd, single } from '../layout.ts'
import { portInSource } from '../ports/text.ts'
import { type Command, defaultPort, type Ecosystem, given } from '../stack.ts'

const SERVES = /\bListenAndServe\(|"github\.com\/(gin-gonic\/gin|labstack\/echo|gofiber\/fiber|go-chi\/chi)\b/

export const go: Ecosystem = {
  languages: ['Go'],
  manifest: /^go\.(mod|work)$/,
  detect(folder, file) {
    // `./...` stops at a module's edge, and is an error outside any module.
    const packages =
      file === 'go.mod'
        ? './...'
        : usedModules(folder)
            .map((path) => quote(`${path}/...`))
            .join(' ')
    const linter = folder.find(/^\.golangci\.(ya?ml|toml|json)$/)
    return {
      manager: given(folder, file, 'go'),
      commands: {
        setup: given(folder, file, 'go mod download'),
        dev: server(folder),
        build: given(folder, file, `go build ${packages}`),
        lint: given(folder, linter, `golangci-lint run ${packages}`) ?? given(folder, file, `go vet ${packages}`),
        test: given(folder, folder.find(/_test\.go$/), `go test ${packages}`),
      },
      isWorkspace: file === 'go.work',
      name: /^module\s+\S*?([^/\s]+)(\/v\d+)?$/m.exec(folder.text('go.mod'))?.[1],
    }
  },
}

function usedModules(folder: Folder): string[] {
  const directives = folder.code('go.work').matchAll(/^use\s*(?:\(([^)]*)\)|(.*))/gm)
  const lines = [...directives].flatMap(([, block, one]) => (block ?? one ?? '').split('\n'))
  const paths = lines.map((line) => line.replace(/\/\/.*|"/g, '').trim()).filter(Boolean)
  return paths.map((path) => `./${posix.normalize(path)}`)
}

function server(folder: Folder): Command | undefined {
  const mains = folder
    .filter(/^(cmd\/([^/]+\/)?)?(main|server|hello|app)\.go$/)
    .filter((file) => !isAside(file) && /^func main\(/m.test(folder.code(file)) && SERVES.test(folder.code(file)))
  const main = single(mains, (file) => isBackEnd(folder.around(file)) || isFrontEnd(folder.around(file)))
  const ginDefault = main && /\.Run\(\)/.test(folder.code(main)) ? defaultPort('Gin', 8080) : undefined
  const port = main ? (portInSource(folder, main) ?? ginDefault) : undefined
  const run = main?.includes('/') ? `go run ${quote(`./${posix.dirname(main)}`)}` : 'go run .'
  const command = given(folder, main, run) ?? given(folder, folder.first('.air.toml'), 'air')
  return command && { ...command, port }
}
