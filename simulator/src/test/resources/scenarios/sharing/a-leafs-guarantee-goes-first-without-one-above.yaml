# The lab has had the most, and its leaf still passes both the order and a reservation.
config:
  preemption: {rules: []}
  queues:
    lab: {queues: {urgent: {guarantee: {cpu: 1}}, other: {}}}
    crunch: {}
nodes: [{name: n, resources: {cpu: 4}}]
jobs:
  - {name: other, queue: lab.other, resources: {cpu: 3}, time_limit: 1h, runs_for: 1h}
  - {name: wide, at: 1m, queue: crunch, resources: {cpu: 4}, runs_for: 10m}
  - {name: urgent, at: 2m, queue: lab.urgent, time_limit: 2h, runs_for: 2h}
expect:
  starts: {urgent: 2m}
