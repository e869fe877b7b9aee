nodes: [{name: n, resources: {cpu: 4}}]
jobs:
  - {name: early, user: ann, runs_for: 3h}
  - {name: guest, user: bob, count: 2, runs_for: 3h}
  - {name: class, user: ann, at: 70m, resources: {cpu: 2}, runs_for: 10m}
changes:
  - {at: 1m, window: {name: course, nodes: [n], from: 1h, for: 8h, users: [ann]}}
  - {at: 2h, remove_window: course}
expect:
  waiting: {90m: {guest: window}}
  running: {119m: {guest: 0}, 2h: {guest: 2}}
  starts: {class: 70m}
  attempts: {early: {succeeded: 1}, guest: {drained: 2, succeeded: 2}}
