# Each resource passes down by itself, and what a job names is its own.
config:
  queues:
    lab:
      default_resources: {cpu: 2, memory: 2Gi}
      queues:
        usual: {max: {memory: 6Gi}}
        large: {default_resources: {memory: 8Gi}, max: {cpu: 10, memory: 16Gi}}
        light: {default_resources: {memory: 0}, max: {cpu: 8, memory: 1Gi}}
        own: {max: {cpu: 5, memory: 6Gi}}
nodes: [{name: n, resources: {cpu: 64, memory: 64Gi}}]
jobs:
  - {name: usual, queue: lab.usual, count: 9, runs_for: 1h}
  - {name: large, queue: lab.large, count: 9, runs_for: 1h}
  - {name: light, queue: lab.light, count: 9, runs_for: 1h}
  - {name: own, queue: lab.own, count: 9, resources: {cpu: 1, memory: 1Gi}, runs_for: 1h}
expect:
  running: {1m: {usual: 3, large: 2, light: 4, own: 5}}
  waiting: {1m: {usual: queue_limit}}
