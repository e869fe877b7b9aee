# In each queue, the heavy user's priority beats the newcomer only if the operator has said so.
config:
  pools: {a: {match: {in: a}}, b: {match: {in: b}}, c: {match: {in: c}}}
  queues:
    capped: {pool: a, max_priority: 9}
    fifo: {pool: b, order: fifo}
    plain: {pool: c}
nodes:
  - {name: a, resources: {cpu: 1}, labels: {in: a}}
  - {name: b, resources: {cpu: 1}, labels: {in: b}}
  - {name: c, resources: {cpu: 1}, labels: {in: c}}
jobs:
  - {name: busy-a, queue: capped, user: heavy, runs_for: 10m}
  - {name: busy-b, queue: fifo, user: heavy, runs_for: 10m}
  - {name: busy-c, queue: plain, user: heavy, runs_for: 10m}
  - {name: new-a, at: 1s, queue: capped, user: new, runs_for: 1m}
  - {name: new-b, at: 1s, queue: fifo, user: new, runs_for: 1m}
  - {name: new-c, at: 1s, queue: plain, user: new, runs_for: 1m}
  - {name: urgent-a, at: 2s, queue: capped, user: heavy, priority: 9, runs_for: 1m}
  - {name: urgent-b, at: 2s, queue: fifo, user: heavy, priority: 9, runs_for: 1m}
  - {name: urgent-c, at: 2s, queue: plain, user: heavy, priority: 9, runs_for: 1m}
expect:
  starts: {urgent-a: 10m, urgent-b: 10m, urgent-c: 11m}
