# Ann always has a job waiting, and so her turn never begins anew.
nodes: [{name: n, resources: {cpu: 4}}]
until: 1d
jobs:
  - {name: typo, user: ann, resources: {cpu: 4, gpu: 1}, runs_for: 1m}
  - {name: early, user: ann, resources: {cpu: 4}, runs_for: 1m, time_limit: 2h}
  - {name: b0, at: 5m, user: bo, resources: {cpu: 4}, runs_for: 2h, time_limit: 2h}
  - {name: urgent, at: 10m, user: ann, resources: {cpu: 4}, runs_for: 1m, time_limit: 1m}
  - {name: b1, at: 90m, user: bo, resources: {cpu: 4}, runs_for: 2h, time_limit: 2h}
  - {name: b2, at: 210m, user: bo, resources: {cpu: 4}, runs_for: 2h, time_limit: 2h}
expect:
  starts: {urgent: 125m}
