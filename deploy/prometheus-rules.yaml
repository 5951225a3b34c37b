# Alerts on errors that errorkb finds. See docs/fleet.md.
groups:
  - name: errorkb
    rules:
      # Servers on one database all report the same counts, hence `max`.
      - record: errorkb:errors:increase
        expr: >
          max by (record, project, deployment)
          (increase(errorkb_findings_total{severity=~"error|critical"}[1h]))

      - record: errorkb:errors:first_seen
        expr: >
          min by (record, project, deployment)
          (errorkb_finding_first_seen_timestamp_seconds{severity=~"error|critical"})

      - alert: NewError
        expr: errorkb:errors:first_seen unless last_over_time(errorkb:errors:first_seen[1d] offset 1h)
        annotations:
          summary: "{{ $labels.deployment }} has a new error: errorkb show {{ $labels.record }}"

      - alert: RisingError
        # The last part waits until there is a usual rate to compare with.
        expr: >
          errorkb:errors:increase >= 20
          and errorkb:errors:increase > 5 * avg_over_time(errorkb:errors:increase[1d] offset 1h)
          and errorkb:errors:increase offset 2h
        annotations:
          summary: "An error is rising in {{ $labels.deployment }}: errorkb show {{ $labels.record }}"
