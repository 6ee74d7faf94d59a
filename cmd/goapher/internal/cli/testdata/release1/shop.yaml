# The state's "way" says how a run goes until the file "mended" is there.
name: shop
state: {way: well}
goal: {shipped: true}
actions:
  - name: reserve
    effects: {reserved: true}
    qos: RETRY
    run: echo "$GOAPHER_RUN_ID reserve" >> ledger
    compensate: test -e mended && echo "$GOAPHER_RUN_ID release" >> ledger
    compensate_qos: {backoff_initial: 20s, timeout: 1m}
  - name: charge
    preconditions: {reserved: true}
    effects: {paid: true}
    qos: {max_attempts: 2, backoff_initial: 20s}
    run: |
      set -e
      [ -e mended ] || [ "$STATE_WAY" != backoff ] || exit 75
      echo "$GOAPHER_RUN_ID charge" >> ledger
      [ "$STATE_WAY" != doubt ] || kill -9 $$
    compensate: echo "$GOAPHER_RUN_ID refund" >> ledger
    compensate_qos: {timeout: 1m}
  - name: ship
    preconditions: {paid: true}
    effects: {shipped: true}
    qos: FIRE_ONCE
    require_approval: true
    run: echo "$GOAPHER_RUN_ID ship" >> ledger
