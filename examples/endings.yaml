# Every job here ends badly on purpose, each in its own way, and Candor tells the ways apart.
#
#   ./candor run --local examples/endings.yaml

jobs:
  # A shell reports 137 for both this job and the next. Only the next was killed.
  - name: exits-137
    command: exit 137

  - name: killed
    command: kill -KILL $$

  - name: too-slow
    command: [sleep, 60]
    time_limit: 1s

  - name: no-program
    command: [no-such-program]

  - name: dependent
    after: [too-slow]
    command: echo "this never runs"
