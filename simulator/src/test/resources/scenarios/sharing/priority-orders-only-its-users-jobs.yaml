# The highest number there is moves a job to the front of its user's line, and past nobody else.
nodes: [{name: n, resources: {cpu: 1}}]
jobs:
  - {name: busy, user: greedy, runs_for: 10m}
  - {name: routine, at: 1s, user: greedy, runs_for: 1m}
  - {name: pushy, at: 2s, user: greedy, priority: 2147483647, runs_for: 1m}
  - {name: modest, at: 3s, user: modest, priority: -5, runs_for: 1m}
expect:
  starts: {modest: 10m, pushy: 11m, routine: 12m}
