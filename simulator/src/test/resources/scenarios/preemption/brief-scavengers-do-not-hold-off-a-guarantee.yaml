# At any moment one of them is too young to be stopped.
config: {queues: {owner: {guarantee: {cpu: 4}}, guest: {}, spare: {scavenger: true}}}
nodes: [{name: n, resources: {cpu: 4}}]
until: 3h
jobs:
  - {name: guest, queue: guest, resources: {cpu: 2}, runs_for: 2h, time_limit: 2h}
  - {name: s1, queue: spare, count: 500, max_parallel: 1, runs_for: 20s, time_limit: 1m}
  - {name: s2, at: 7s, queue: spare, count: 500, max_parallel: 1, runs_for: 20s, time_limit: 1m}
  - {name: owner, at: 5m, queue: owner, resources: {cpu: 4}, runs_for: 10m, time_limit: 10m}
expect:
  running: {7m: {owner: 1}}
