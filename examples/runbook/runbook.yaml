# yaml-language-server: $schema=../../docs/domain.schema.json
#
# Exports a table, compresses it, checks the archive and publishes it once. It needs no network, and writes only to
# the folder "out" beside this file. Three things go wrong on the way, and the run gets past each in a different way.
name: runbook
state: {rows: 5000}
goal: {published: true}
limits: {max_actions: 20, max_wall_clock: 2m}

actions:
  - name: export
    description: The source is busy at first. Exporting twice does no harm, so it is retried.
    effects: {exported: true}
    cost: 1
    qos: {max_attempts: 3, idempotent: true, backoff_initial: 1s, timeout: 30s}
    run: [sh, export.sh]
    verify: test "$(wc -l < out/orders.csv)" -gt "$STATE_ROWS"
    compensate: rm -f out/orders.csv
    compensate_qos: {timeout: 10s}

  - name: compress_fast
    description: The cheap route, with a tool that this host lacks. Retrying is hopeless, so the run replans.
    preconditions: {exported: true}
    effects: {archive: {produced: true}}
    cost: 1
    qos: {max_attempts: 3, idempotent: true}
    permanent_exit_codes: [127]
    run: |
      turbozip -c out/orders.csv > out/orders.csv.gz &&
      echo '{"archive": "out/orders.csv.gz"}' > "$GOAPHER_OUTPUT"

  - name: compress_gzip
    preconditions: {exported: true}
    effects: {archive: {produced: true}}
    cost: 3
    qos: RETRY
    run: |
      gzip -c out/orders.csv > out/orders.csv.gz &&
      echo '{"archive": "out/orders.csv.gz"}' > "$GOAPHER_OUTPUT"
    compensate: rm -f "$STATE_ARCHIVE"
    compensate_qos: {timeout: 10s}

  - name: check
    preconditions: {archive: {present: true}}
    effects: {checked: true}
    cost: 1
    run: gzip -dc "$STATE_ARCHIVE" | cmp - out/orders.csv

  - name: publish
    description: Must never happen twice. It hangs after doing its work, so the run asks whether it happened.
    preconditions: {checked: true}
    effects: {published: true}
    cost: 1
    qos: {preset: AT_MOST_ONCE, timeout: 1s}
    run: [sh, publish.sh]
    reconcile: test -f out/releases.log && grep -qF "$GOAPHER_IDEMPOTENCY_KEY" out/releases.log
