# The long job would delay the wide one, and the short job would not.
config: {queues: {main: {}, spare: {scavenger: true}}}
nodes: [{name: n, resources: {cpu: 4}}]
until: 12h
jobs:
  - {name: busy, queue: main, resources: {cpu: 2}, runs_for: 8h, time_limit: 8h}
  - {name: scav, queue: spare, resources: {cpu: 2}, runs_for: 20h}
  - {name: wide, at: 5m, queue: main, resources: {cpu: 4}, runs_for: 1h, time_limit: 1h}
  - {name: long, at: 10m, queue: main, resources: {cpu: 2}, runs_for: 10h, time_limit: 10h}
  - {name: short, at: 11m, queue: main, resources: {cpu: 2}, runs_for: 10m, time_limit: 10m}
expect:
  starts: {short: 690s}
