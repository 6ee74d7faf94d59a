# Every command writes to the file "ledger", between two pauses in which it can be killed.
name: ledger
goal: {mailed: true}
limits: {max_replans: 100}
x-unsafe: &unsafe {max_attempts: 100, backoff_initial: 1ms, backoff_max: 1ms}
x-write: &write set -e; sleep 0.005; echo "$GOAPHER_ACTION" >> ledger; sleep 0.005
x-find: &find grep -qx "$GOAPHER_ACTION" ledger
actions:
  - {name: reserve, effects: {reserved: true}, cost: 1, qos: {<<: *unsafe, idempotent: true}, run: *write}
  - name: hold
    preconditions: {reserved: true}
    effects: {held: true}
    cost: 1
    qos: *unsafe
    run: *write
    reconcile: *find
    compensate: set -e; sleep 0.005; echo release >> ledger; sleep 0.005
  - {name: declined, preconditions: {held: true}, effects: {paid: true}, cost: 1, run: exit 9, permanent_exit_codes: [9]}
  - {name: card, preconditions: {reserved: true}, effects: {paid: true}, cost: 3, qos: FIRE_ONCE, run: *write, reconcile: *find}
  - {name: invoice, preconditions: {reserved: true}, effects: {paid: true}, cost: 4, qos: *unsafe, run: *write, reconcile: *find}
  # With no reconcile, a kill leaves this one in doubt.
  - {name: ship, preconditions: {paid: true}, effects: {shipped: true}, cost: 1, qos: *unsafe, run: *write}
  - {name: mail, preconditions: {shipped: true}, effects: {mailed: true}, cost: 1, qos: *unsafe, run: *write, reconcile: *find}
