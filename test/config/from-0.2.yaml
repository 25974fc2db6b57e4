# Every key that agent-crew 0.2 writes, in its forms.
project:
  name: "@acme/shop.web"
  root: /srv/elsewhere/shop
  language: ua
runtime:
  package_manager: pnpm
  exec_prefix: pnpm exec
commands:
  dev: pnpm run dev
  build: pnpm run build
  lint: ""
  test: pnpm run test
  e2e: null
qa_command: /qa-only
devserver:
  port: 4321
  health_url: http://localhost:4321/up
roles:
  teamlead: true
  dev: true
  qa: true
  ux: true
  architect: false
  techwriter: false
sources_of_truth:
  - path: README.md
    what: опис крамниці
    how: read first
  - path: notes/**/*.md
    what: decisions
    how: grep
quality_standard: notes/quality.md
memory:
  path: ~/.claude/projects/-srv-elsewhere-shop/memory/MEMORY.md
gotchas:
  - "Weights are in grams: keep `<input>` & API in step"
