panel:
  steps:
    - { name: build, role: { from: task, default: dev } }
    - { name: check, action: check, on_fail: { goto: build, max: 1 } }
    - { name: look, role: [teamlead, qa], judge: true, serve: true, on_fail: { goto: build, max: 1 } }
    - { name: land, action: land }
signed:
  steps:
    - { name: build, role: [dev, qa] }
    - { name: sign, role: human, judge: true, on_fail: { goto: build, max: 1 } }
    - { name: check, action: check }
    - { name: land, action: land, on_fail: { goto: land, max: 2 } }
polished:
  steps:
    - { name: build, role: dev }
    - { name: check, action: check }
    - { name: review, role: qa, judge: true }
    - { name: polish, role: techwriter }
    - { name: land, action: land }
by-hand:
  steps:
    - { name: write, role: human, writes: ["docs/**"] }
    - { name: check, action: check }
    - { name: land, action: land }
research:
  workspace: none
  steps:
    - { name: study, role: architect }
    - { name: weigh, role: human, when: not quick, on_fail: { goto: study, max: 1 } }
approved:
  steps:
    - { name: build, role: dev }
    - { name: check, action: check }
    - { name: approve, role: human, judge: true }
    - { name: land, action: land }
