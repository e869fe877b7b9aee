# A small pipeline on two queues. Try it with:
#
#   ./candor run --local examples/pipeline.yaml
#
# It shows three kinds of wait (dependency, job_limit, retry_backoff), and a retry that succeeds.
# Nothing here writes a file.

jobs:
  - name: prepare
    queue: data
    command: echo "$(seq 1 400000 | wc -l) numbers to search for primes"

  # Four tasks, each with its own quarter. At most two run at once, on any size of machine.
  - name: search
    queue: data
    after: [prepare]
    count: 4
    max_parallel: 2
    resources: {cpu: 0.5, memory: 64Mi}
    command: |
      first=$((CANDOR_TASK * 100000 + 1))
      last=$((first + 99999))
      primes=$(seq $first $last | factor | awk 'NF == 2' | wc -l)
      sleep 0.5  # long enough to watch the others wait
      echo "$primes primes from $first to $last"

  # Its first attempt is in too much of a hurry, and is cut short. The retry allows more time.
  - name: report
    queue: reports
    after: [search]
    retries: 2
    retry_delay: 1s
    command: |
      if [ "$CANDOR_ATTEMPT" = 1 ]; then patience=0.01; else patience=60; fi
      factors=$(timeout $patience sh -c 'sleep 0.3; seq 399900 400000 | factor') || {
        echo "gave up after ${patience}s" >&2
        exit 75
      }
      echo "$factors" | awk 'NF == 2 { prime = $2 } END { print "the largest is", prime }'
