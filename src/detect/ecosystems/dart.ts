import { type Ecosystem, given } from '../stack.ts'

export const dart: Ecosystem = {
  languages: ['Dart'],
  manifest: /^pubspec\.yaml$/,
  detect(folder, file) {
    const pubspec = folder.read(file, 'yaml')
    const isFlutter = pubspec.get('dependencies', 'flutter').exists
    const tool = isFlutter ? 'flutter' : 'dart'
    const integration = isFlutter && folder.find(/^integration_test\/.*_test\.dart$/)
    return {
      manager: given(folder, file, tool),
      // There is no build: it needs a target platform, which is the user's choice.
      commands: {
        setup: given(folder, file, `${tool} pub get`),
        dev: given(folder, isFlutter && folder.first('lib/main.dart'), 'flutter run'),
        lint: given(folder, file, `${tool} analyze`),
        test: given(folder, folder.find(/^test\/.*_test\.dart$/), `${tool} test`),
        e2e: given(folder, integration, 'flutter test integration_test'),
      },
      name: pubspec.get('name').text,
      description: pubspec.get('description').text,
    }
  },
}
