# Racks a and b hold it, so all of the other nodes' halves stay free for the last job.
nodes:
  - {name: a, count: 2, resources: {cpu: 32, gpu: 8}, labels: {rack: a}}
  - {name: b, count: 2, resources: {cpu: 32, gpu: 8}, labels: {rack: b}}
  - {name: c, resources: {cpu: 32, gpu: 8}, labels: {rack: c}}
  - {name: d, resources: {cpu: 32, gpu: 8}, labels: {rack: d}}
  - {name: e, resources: {cpu: 32, gpu: 8}, labels: {rack: e}}
  - {name: f, resources: {cpu: 32, gpu: 8}, labels: {rack: f}}
until: 1h
jobs:
  - {name: big, count: 8, resources: {gpu: 8}, runs_for: 1s}
  - {name: hc, at: 1m, only_nodes: [c], resources: {gpu: 4}, runs_for: 9h}
  - {name: hd, at: 1m, only_nodes: [d], resources: {gpu: 4}, runs_for: 9h}
  - {name: he, at: 1m, only_nodes: [e], resources: {gpu: 4}, runs_for: 9h}
  - {name: hf, at: 1m, only_nodes: [f], resources: {gpu: 4}, runs_for: 9h}
  - {name: g, at: 5m, gang: true, count: 6, resources: {gpu: 4}, runs_for: 1h, topology: {prefer: rack}}
  - {name: halves, at: 6m, gang: true, count: 4, only_nodes: [c, d, e, f], resources: {gpu: 4}, runs_for: 1h}
expect:
  starts: {halves: 6m}
