partitions:
  - name: default
    placementrules:
      - name: provided
      - name: fixed
        value: root.etl.hourly
        filter: {type: allow, users: [cron]}
      - name: user
        create: true
        parent: {name: fixed, value: people}
    queues:
      - name: root
        submitacl: "*"
        queues:
          - name: etl
            resources:
              guaranteed: {vcore: 30, memory: 60G}
              max: {vcore: 70, nvidia.com/gpu: 2}
            properties:
              preemption.delay: 1m30s
            queues:
              - name: hourly
                maxapplications: 4
                properties:
                  preemption.policy: disabled
                  priority.offset: "100"
          - name: people
            parent: true
            resources:
              guaranteed: {vcore: 10000m, memory: 20Gi}
            limits:
              - limit: Rénée trains models
                users: [renée]
                maxresources: {vcore: 25}
              - users: ["*"]
                maxapplications: 1
                maxresources: {vcore: 5}
              - groups: [interns]
                maxapplications: 1
