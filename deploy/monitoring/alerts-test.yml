# promtool test rules alerts-test.yml
rule_files: [alerts.yml]
tests:
  - name: a failover, a restarted node and users' failures fire nothing
    interval: 1m
    input_series:
      - {series: 'up{job="candor", instance="a"}', values: '1x10 0 1x80'}
      - {series: 'up{job="candor", instance="b"}', values: '1x90'}
      - {series: 'up{job="other", instance="c"}', values: '0x90'}
      - {series: 'candor_leader{job="candor", instance="a"}', values: '1x10 stale 0x80'}
      - {series: 'candor_leader{job="candor", instance="b"}', values: '0x11 1x80'}
      - {series: 'candor_nodes{job="candor", instance="b", state="down"}', values: '0x20 1x5 0x70'}
      - {series: 'candor_attempts_ended_total{job="candor", instance="b", termination="node_lost"}', values: '0x20 16x70'}
      - {series: 'candor_attempts_ended_total{job="candor", instance="b", termination="failed"}', values: '0+50x90'}
      - {series: 'candor_jobs_waiting{job="candor", instance="b", queue="lab", reason="resources"}', values: '1000x90'}
      - {series: 'candor_store_call_seconds_count{job="candor", instance="b", store="cluster", outcome="success"}', values: '0+100x90'}
      - {series: 'candor_store_call_seconds_bucket{job="candor", instance="b", operation="commit", le="1.0"}', values: '0+99x90'}
      - {series: 'candor_store_call_seconds_bucket{job="candor", instance="b", operation="commit", le="+Inf"}', values: '0+100x90'}
      - {series: 'candor_preempted_resource_seconds_total{job="candor", instance="b", resource="gpu"}', values: '0+60x90'}
      - {series: 'candor_resources_offered{job="candor", instance="b", resource="gpu"}', values: '8x90'}
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[90m])
        eval_time: 90m
        exp_samples: []

  - name: one server goes, and then the other
    interval: 1m
    input_series:
      - {series: 'up{job="candor", instance="a"}', values: '0x10'}
      - {series: 'up{job="candor", instance="b"}', values: '1x5 0x5'}
    promql_expr_test:
      - expr: count by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples:
          - {labels: '{alertname="CandorTargetDown", job="candor"}', value: 1}
      - expr: count by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 7m
        exp_samples:
          - {labels: '{alertname="CandorTargetDown", job="candor"}', value: 1}
          - {labels: '{alertname="CandorUnreachable", job="candor"}', value: 1}

  - name: the database is away
    interval: 1m
    input_series:
      - {series: 'candor_leader{job="candor", instance="a"}', values: '1 0x5'}
      - {series: 'candor_leader{job="candor", instance="b"}', values: '0x6'}
      - {series: 'candor_store_call_seconds_count{job="candor", instance="a", store="cluster", outcome="failure"}', values: '0+60x6'}
    promql_expr_test:
      - expr: count by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples:
          - {labels: '{alertname="CandorNoLeader", job="candor"}', value: 1}
          - {labels: '{alertname="CandorStoreFailing", job="candor"}', value: 1}

  - name: a slow disk under a flood
    interval: 1m
    input_series:
      - {series: 'candor_store_call_seconds_bucket{job="candor", instance="a", operation="commit", le="1.0"}', values: '0+5x20'}
      - {series: 'candor_store_call_seconds_bucket{job="candor", instance="a", operation="commit", le="5.0"}', values: '0+10x20'}
      - {series: 'candor_store_call_seconds_bucket{job="candor", instance="a", operation="commit", le="+Inf"}', values: '0+10x20'}
      - {series: 'candor_requests_overloaded_total{job="candor", instance="a"}', values: '0+100x20'}
    promql_expr_test:
      - expr: count by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="CandorCommitsSlow", job="candor"}', value: 1}
          - {labels: '{alertname="CandorOverloaded", job="candor"}', value: 1}

  - name: routers reach one cluster of two
    interval: 1m
    input_series:
      - {series: 'candor_cluster_call_seconds_count{job="candor", instance="a", cluster="east", outcome="failure"}', values: '0+10x10'}
      - {series: 'candor_cluster_call_seconds_count{job="candor", instance="a", cluster="west", outcome="failure"}', values: '0+1x10'}
      - {series: 'candor_cluster_call_seconds_count{job="candor", instance="a", cluster="west", outcome="success"}', values: '0+100x10'}
    promql_expr_test:
      - expr: count by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="CandorMemberFailing", job="candor"}', value: 1}

  - name: nodes are down or keep falling, and jobs are stuck
    interval: 1m
    input_series:
      - {series: 'candor_nodes{job="candor", instance="a", state="down"}', values: '2x61'}
      - {series: 'candor_attempts_ended_total{job="candor", instance="a", termination="node_lost"}', values: '0+1x61'}
      - {series: 'candor_jobs_waiting{job="candor", instance="a", queue="lab", reason="nodes_unavailable"}', values: '1x61'}
      - {series: 'candor_jobs_waiting{job="candor", instance="a", queue="lab", reason="no_matching_node"}', values: '1x61'}
    promql_expr_test:
      - expr: count by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="CandorNodesDown", job="candor"}', value: 1}
      - expr: count by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 61m
        exp_samples:
          - {labels: '{alertname="CandorNodesDown", job="candor"}', value: 1}
          - {labels: '{alertname="CandorAttemptsLost", job="candor"}', value: 1}
          - {labels: '{alertname="CandorJobsNeedRepair", job="candor"}', value: 1}
          - {labels: '{alertname="CandorJobsCannotStart", job="candor"}', value: 1}

  - name: preemption wastes a quarter of the GPUs
    interval: 1m
    input_series:
      - {series: 'candor_preempted_resource_seconds_total{job="candor", instance="a", resource="gpu"}', values: '0+120x360'}
      - {series: 'candor_resources_offered{job="candor", instance="a", resource="gpu"}', values: '8x360'}
    promql_expr_test:
      - expr: count by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 6h
        exp_samples:
          - {labels: '{alertname="CandorPreemptionWasteful", job="candor"}', value: 1}
