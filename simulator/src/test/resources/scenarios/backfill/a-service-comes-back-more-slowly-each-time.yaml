# It runs from 0s, 15s, 40s and 85s.
nodes: [{name: n, resources: {cpu: 1}}]
jobs: [{name: flaky, service: true, runs_for: 5s, exit_code: 1}]
until: 100s
expect:
  attempts: {flaky: {failed: 4}}
  waiting: {84s: {flaky: retry_backoff}}
