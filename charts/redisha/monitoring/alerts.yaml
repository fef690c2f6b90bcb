groups:
  - name: redisha
    rules:
      - alert: RedisHANotReady
        expr: max by (namespace, redisha) (redisha_condition{type="Ready"}) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.namespace }}/{{ $labels.redisha }} refuses writes"
      - alert: RedisHAPossibleDataLoss
        expr: max by (namespace, redisha) (redisha_condition{type="PossibleDataLoss"}) == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.namespace }}/{{ $labels.redisha }} may have lost acknowledged writes"
      - alert: RedisHAStalled
        expr: max by (namespace, redisha, reason) (redisha_condition{type="Stalled"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.namespace }}/{{ $labels.redisha }} needs a person: {{ $labels.reason }}"
      - alert: RedisHADegraded
        expr: max by (namespace, redisha) (redisha_condition{type="Degraded"}) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.namespace }}/{{ $labels.redisha }} has an unhealthy member"
      - alert: RedisHABacklogTooSmall
        expr: max by (namespace, redisha) (redisha_condition{type="BacklogSufficient"}) == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.namespace }}/{{ $labels.redisha }} is written to faster than its writeRate"
      - alert: RedisHABackupFailing
        expr: max by (namespace, redisha) (redisha_condition{type="BackedUp"}) == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.namespace }}/{{ $labels.redisha }} is not being backed up"
      - alert: RedisHAFailingOverOften
        expr: sum by (namespace, redisha) (increase(redisha_failovers_total{cause!~"asked|pod_deleted"}[30m])) > 2.5
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.namespace }}/{{ $labels.redisha }} keeps losing its master"
      - alert: RedisHAMemoryNearlyFull
        expr: |
          max by (namespace, redisha) (
            redis_memory_used_bytes{redisha!=""} / (redis_memory_max_bytes > 0)
            and on (namespace, pod) redis_instance_info{maxmemory_policy="noeviction"}
          ) > 0.9
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.namespace }}/{{ $labels.redisha }} is near maxMemory, where it refuses writes"
      - alert: RedisHAOperatorAbsent
        expr: absent(redisha_operator_leader == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No RedisHA operator leads, so Services do not follow a failover
