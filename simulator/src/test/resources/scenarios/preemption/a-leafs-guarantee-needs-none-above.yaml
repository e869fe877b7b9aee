# The guarantee is the leaf's alone: its sibling takes nothing back with it.
config:
  queues:
    clinic: {queues: {ward: {queues: {triage: {guarantee: {cpu: 3}}}}, archive: {}}}
    crunch: {}
nodes: [{name: n, resources: {cpu: 6}}]
jobs:
  - {name: crunch, queue: crunch, count: 6, runs_for: 2h}
  - {name: archive, at: 1m, queue: clinic.archive, runs_for: 5m}
  - {name: triage, at: 10m, queue: clinic.ward.triage, count: 4, runs_for: 3h}
expect:
  starts: {triage: 630s}
  running: {5m: {archive: 0}, 1h: {triage: 3, crunch: 3, archive: 0}}
  displaced: 3
