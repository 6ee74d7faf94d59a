# Each event's ballot is written to the ledger, under the idempotency key of the step that writes it.
goal: {counted: 30}
limits: {max_replans: 1000}
actions:
  - name: vote
    preconditions: {open: false}
    effects: {open: true}
    await: vote
  - name: count
    preconditions: {open: true}
    effects: {open: false, counted: {add: 1}}
    qos: {max_attempts: 1000, idempotent: true, backoff: fixed, backoff_initial: 1ms}
    run: echo "$STATE_BALLOT:$GOAPHER_IDEMPOTENCY_KEY" >> ledger
