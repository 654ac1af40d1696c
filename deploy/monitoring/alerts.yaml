# critical: words are not being read, or are being lost. warning: that is near, or reading is worse.
groups:
  - name: signwire
    rules:
      - alert: SignwireServiceMissing
        expr: >
          absent(signwire_ready{service="broker"})
          or absent(signwire_ready{service="gateway"})
          or absent(signwire_ready{service="landmarks"})
          or absent(signwire_ready{service="censor"})
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No {{ $labels.service }} is running.

      - alert: SignwireNoReplica
        expr: signwire_replicas == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: The broker hears no {{ $labels.role }}.

      - alert: SignwireWordsLost
        expr: sum(increase(signwire_drops_total{reason="not stored"}[10m])) > 0
        labels: { severity: critical }
        annotations:
          summary: Words were given up before Redis took them.

      - alert: SignwireStoreAway
        expr: min by (service) (signwire_store_up) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: The {{ $labels.service }} cannot use Redis. Spelling goes on, unsaved.

      - alert: SignwireProcessDown
        expr: up{job="signwire"} == 0
        for: 3m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: SignwireNotReady
        expr: signwire_ready == 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: The {{ $labels.service }} at {{ $labels.instance }} lacks its broker or camera.

      - alert: SignwireRestarting
        expr: changes(process_start_time_seconds{job="signwire"}[15m]) >= 3
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} keeps restarting."

      - alert: SignwireBusy
        expr: max by (service) (rate(signwire_busy_seconds_total[5m])) > 0.8
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The busiest {{ $labels.service }} is nearly always at work, and will soon shed.

      - alert: SignwireShedding
        expr: >
          sum by (service) (rate(signwire_drops_total{reason=~"stale|bus full|replica full"}[2m]))
          / sum by (service) (rate(signwire_messages_total{direction="in"}[2m]))
          > 0.05
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The {{ $labels.service }} drops over 5% of its work.

      - alert: SignwireSlow
        # The assembler waits only 0.25 s for a prediction that is missing.
        expr: >
          histogram_quantile(0.99, sum by (le) (rate(
            signwire_latency_seconds_bucket{service="classifier", direction="out", topic="prediction"}[2m]
          ))) > 0.25
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over 1% of frames take more than 0.25 s to be read.

      - alert: SignwireMalformedMessages
        expr: sum by (service) (rate(signwire_drops_total{reason="malformed"}[2m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The {{ $labels.service }} gets messages that it cannot decode. Do versions differ?
