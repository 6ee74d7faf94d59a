# For goapher test, simulate and tune, which run nothing.
name: nightly-report
goal: {published: true}
limits: {max_replans: 1, max_wall_clock: 2m}
actions:
  - name: fetch
    effects: {fetched: true}
    cost: 1
    qos: {max_attempts: 5, idempotent: true}
    faults: {latency: 200ms, outages: {mean_up: 4m, mean_down: 40s}}
  - name: mirror
    effects: {fetched: true}
    cost: 3
    qos: {max_attempts: 2, idempotent: true}
    faults: {failure_rate: 0.3, latency: 600ms, latency_p99: 2s}
  - name: publish
    preconditions: {fetched: true}
    effects: {published: true}
    cost: 1
    qos: FIRE_ONCE
    faults: {failure_rate: 0.002, latency: 300ms, latency_p99: 1s}
tests:
  - name: takes the cheap route
    plan: [fetch, publish]
  - name: falls back to the mirror
    run:
      actions: {fetch: {reply: fail, always: true}}
      expect: {calls: {fetch: 5, mirror: 1}, replans: 1}
  - name: needs neither source
    goal: {fetched: true}
    survives: 1
  - name: publishes nothing unfetched
    explore: {never: {published: true, fetched: false}}
