import { defaultPort, type Ecosystem, given } from '../stack.ts'

export const swift: Ecosystem = {
  languages: ['Swift'],
  manifest: /^Package\.swift$/,
  detect(folder, file) {
    const manifest = folder.code(file)
    const isServer =
      /vapor\/vapor\b|hummingbird-project\/hummingbird\b/.test(manifest) && /\.executable(Target)?\(/.test(manifest)
    return {
      manager: given(folder, file, 'swift'),
      commands: {
        setup: given(folder, file, 'swift package resolve'),
        dev: isServer
          ? { ...given(folder, file, 'swift run'), port: defaultPort('Vapor and Hummingbird', 8080) }
          : undefined,
        build: given(folder, file, 'swift build'),
        lint: given(folder, folder.first('.swiftlint.yml'), 'swiftlint'),
        test: given(folder, manifest.includes('.testTarget(') && file, 'swift test'),
      },
      name: /\bPackage\(\s*name:\s*"([^"]+)/.exec(manifest)?.[1],
    }
  },
}
