import type { Ecosystem } from '../stack.ts'
import { cmake } from './cmake.ts'
import { dart } from './dart.ts'
import { deno } from './deno.ts'
import { dotnet } from './dotnet.ts'
import { elixir } from './elixir.ts'
import { go } from './go.ts'
import { gradle } from './gradle.ts'
import { maven } from './maven.ts'
import { node } from './node.ts'
import { php } from './php.ts'
import { plainMake } from './plain-make.ts'
import { python } from './python.ts'
import { ruby } from './ruby.ts'
import { rust } from './rust.ts'
import { swift } from './swift.ts'

/** The order breaks ties between ecosystems that share a folder. */
export const ECOSYSTEMS: Ecosystem[] = [
  go,
  rust,
  python,
  ruby,
  php,
  maven,
  gradle,
  dotnet,
  elixir,
  swift,
  dart,
  cmake,
  plainMake,
  deno,
  node,
]
