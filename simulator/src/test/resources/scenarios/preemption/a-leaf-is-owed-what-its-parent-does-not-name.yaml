config:
  queues:
    lab: {guarantee: {gpu: 1}, queues: {train: {guarantee: {cpu: 2}}}}
    crunch: {}
nodes: [{name: n, resources: {cpu: 4, gpu: 1}}]
jobs:
  - {name: crunch, queue: crunch, count: 4, runs_for: 2h}
  - {name: train, at: 1m, queue: lab.train, resources: {cpu: 2, gpu: 1}, runs_for: 10m}
expect:
  starts: {train: 90s}
  displaced: 2
