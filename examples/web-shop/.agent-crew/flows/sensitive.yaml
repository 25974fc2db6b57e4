# yaml-language-server: $schema=../_schema/flow.jsonschema
# For changes to money or input: two reviews at once, then QA, then your own yes.
steps:
  - { name: build, role: dev, artifact: result }
  - { name: check, action: check, on_fail: { goto: build, max: 3 } }
  - { name: review, role: [teamlead, security], judge: true, on_fail: { goto: build, max: 2 } }
  - { name: qa, role: qa, judge: true, serve: true, on_fail: { goto: build, max: 2 } }
  - { name: approve, role: human, judge: true, on_fail: { goto: build, max: 2 } }
  - { name: land, action: land }
