# "critical" means that work is not being scheduled. A user's failing task is never an alert.
groups:
  - name: candor-service
    rules:
      - alert: CandorTargetDown
        expr: up{job=~"candor.*"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} of {{ $labels.job }} cannot be scraped"
          description: The process is down or out of reach, or it refuses the token.

      - alert: CandorUnreachable
        expr: max by (job) (up{job=~"candor.*"}) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "No server or router of {{ $labels.job }} can be scraped"
          description: If they are down, running tasks go on and nothing new is accepted.

      - alert: CandorNoLeader
        expr: sum by (job) (candor_leader) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "No server leads {{ $labels.job }}"
          description: Running tasks go on, and nothing new starts. Look at the database, and at the servers' logs.

      - alert: CandorStoreFailing
        expr: sum by (job, store) (increase(candor_store_call_seconds_count{outcome="failure"}[5m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Calls from {{ $labels.job }} to the {{ $labels.store }} store have failed"
          description: The database was away or its disk is full. The log has the cause.

      - alert: CandorCommitsSlow
        expr: |
          histogram_quantile(0.9, sum by (job, le) (rate(candor_store_call_seconds_bucket{operation="commit"}[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "A tenth of the commits of {{ $labels.job }} take over a second"
          description: Every reply and launch waits for a commit. Look at the store's disk and network.

      - alert: CandorOverloaded
        expr: sum by (job) (rate(candor_requests_overloaded_total[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} keeps answering 429"
          description: The log names the users whose requests are turned away.

      - alert: CandorMemberFailing
        expr: |
          sum by (job, cluster) (rate(candor_cluster_call_seconds_count{outcome="failure"}[5m]))
            / sum by (job, cluster) (rate(candor_cluster_call_seconds_count[5m])) > 0.1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Over a tenth of the routers' calls to cluster {{ $labels.cluster }} fail"
          description: Run "candor clusters", and check that routers can reach the address that it advertises.

  - name: candor-work
    rules:
      - alert: CandorNodesDown
        expr: sum by (job) (candor_nodes{state="down"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Nodes that are down in {{ $labels.job }}: {{ $value }}"
          description: '"candor nodes" names them, and "candor remove" forgets one that is gone for good.'

      - alert: CandorJobsNeedRepair
        expr: sum by (job, queue) (candor_jobs_waiting{reason="nodes_unavailable"}) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "Jobs in {{ $labels.queue }} fit only on nodes that are out of service"
          description: They wait until an operator acts. "candor why" names the nodes.

      - alert: CandorJobsCannotStart
        expr: sum by (job, queue) (candor_jobs_waiting{reason="no_matching_node"}) > 0
        for: 1h
        labels: {severity: info}
        annotations:
          summary: "Jobs in {{ $labels.queue }} fit no known node"
          description: Waiting will not help them. "candor why" offers a remedy.

      - alert: CandorAttemptsLost
        expr: sum by (job) (increase(candor_attempts_ended_total{termination="node_lost"}[10m])) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} keeps losing attempts with their nodes"
          description: A node or its network comes and goes. The server's warnings name it.

      - alert: CandorPreemptionWasteful
        expr: |
          sum by (job, resource) (rate(candor_preempted_resource_seconds_total[6h]))
            / sum by (job, resource) (candor_resources_offered > 0) > 0.1
        for: 30m
        labels: {severity: info}
        annotations:
          summary: "Preemption has wasted over a tenth of the {{ $labels.resource }} of {{ $labels.job }} in six hours"
          description: '"candor preemptions --since 6h" tells who lost it, and "candor replay" tries another configuration.'
