# For `promtool test rules`. A case with no exp_alerts expects silence.
rule_files: [../../../../charts/redisha/monitoring/alerts.yaml]
tests:
  - name: conditions
    interval: 1m
    input_series:
      - series: redisha_condition{namespace="shop", redisha="cache", type="Ready", reason="NoMaster"}
        values: 0x20
      - series: redisha_condition{namespace="shop", redisha="well", type="Ready", reason="AcceptingWrites"}
        values: 1x20
      - series: redisha_condition{namespace="shop", redisha="cache", type="PossibleDataLoss", reason="VotersLostState"}
        values: 1x20
      - series: redisha_condition{namespace="shop", redisha="cache", type="Stalled", reason="ElectionBlocked"}
        values: 1x20
      - series: redisha_condition{namespace="shop", redisha="cache", type="Degraded", reason="MembersUnhealthy"}
        values: 1x20
      - series: redisha_condition{namespace="shop", redisha="cache", type="BacklogSufficient", reason="WriteRateTooHigh"}
        values: 0x20
      - series: redisha_condition{namespace="shop", redisha="cache", type="BackedUp", reason="BackupFailed"}
        values: 0x20
    alert_rule_test:
      - eval_time: 1m
        alertname: RedisHANotReady
      - eval_time: 3m
        alertname: RedisHANotReady
        exp_alerts:
          - exp_labels: {severity: critical, namespace: shop, redisha: cache}
            exp_annotations: {summary: "shop/cache refuses writes"}
      - eval_time: 1m
        alertname: RedisHAPossibleDataLoss
        exp_alerts:
          - exp_labels: {severity: critical, namespace: shop, redisha: cache}
            exp_annotations: {summary: "shop/cache may have lost acknowledged writes"}
      - eval_time: 6m
        alertname: RedisHAStalled
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, redisha: cache, reason: ElectionBlocked}
            exp_annotations: {summary: "shop/cache needs a person: ElectionBlocked"}
      - eval_time: 10m
        alertname: RedisHADegraded
      - eval_time: 16m
        alertname: RedisHADegraded
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, redisha: cache}
            exp_annotations: {summary: "shop/cache has an unhealthy member"}
      - eval_time: 16m
        alertname: RedisHABacklogTooSmall
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, redisha: cache}
            exp_annotations: {summary: "shop/cache is written to faster than its writeRate"}
      - eval_time: 16m
        alertname: RedisHABackupFailing
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, redisha: cache}
            exp_annotations: {summary: "shop/cache is not being backed up"}
  - name: planned moves are no trouble
    interval: 1m
    input_series:
      - series: redisha_failovers_total{namespace="shop", redisha="cache", cause="silent"}
        values: 0x10 1x5 2x5 3x10
      - series: redisha_failovers_total{namespace="shop", redisha="well", cause="pod_deleted"}
        values: 0+1x30
    alert_rule_test:
      - eval_time: 20m
        alertname: RedisHAFailingOverOften
      - eval_time: 30m
        alertname: RedisHAFailingOverOften
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, redisha: cache}
            exp_annotations: {summary: "shop/cache keeps losing its master"}
  - name: a cache that evicts may be full
    interval: 1m
    input_series:
      - series: redis_memory_used_bytes{namespace="shop", redisha="cache", pod="cache-0"}
        values: 95x10
      - series: redis_memory_max_bytes{namespace="shop", redisha="cache", pod="cache-0"}
        values: 100x10
      - series: redis_instance_info{namespace="shop", redisha="cache", pod="cache-0", maxmemory_policy="noeviction"}
        values: 1x10
      - series: redis_memory_used_bytes{namespace="shop", redisha="well", pod="well-0"}
        values: 95x10
      - series: redis_memory_max_bytes{namespace="shop", redisha="well", pod="well-0"}
        values: 100x10
      - series: redis_instance_info{namespace="shop", redisha="well", pod="well-0", maxmemory_policy="allkeys-lru"}
        values: 1x10
    alert_rule_test:
      - eval_time: 6m
        alertname: RedisHAMemoryNearlyFull
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, redisha: cache}
            exp_annotations: {summary: "shop/cache is near maxMemory, where it refuses writes"}
  - name: a standby alone is no operator
    interval: 1m
    input_series:
      - series: redisha_operator_leader{pod="a"}
        values: 1x5 0x10
    alert_rule_test:
      - eval_time: 5m
        alertname: RedisHAOperatorAbsent
      - eval_time: 10m
        alertname: RedisHAOperatorAbsent
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "No RedisHA operator leads, so Services do not follow a failover"}
