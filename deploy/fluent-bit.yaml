# Posts a service's logs to errorkb. See docs/fleet.md.
service:
  flush: ${FLUSH_SECONDS}

pipeline:
  inputs:
    - name: tail
      path: ${LOG_FILES}
      read_from_head: true
      # Keeps a trace in one record, so that no batch cuts it in two.
      multiline.parser: python, java, go, ruby

  outputs:
    - name: http
      match: "*"
      host: ${ERRORKB_HOST}
      port: ${ERRORKB_PORT}
      uri: /api/match?deployment=${DEPLOYMENT}
      format: json_lines
      json_date_key: false
      header:
        - Content-Type application/x-ndjson
        # Fluent Bit takes a reply of over 4 KB for a failure, and would send the batch again.
        - Prefer return=minimal
        - Authorization Bearer ${ERRORKB_TOKEN}
      # A busy errorkb answers 503, and the batch is sent again.
      retry_limit: 10
