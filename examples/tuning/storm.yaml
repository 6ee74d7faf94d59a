# A provider that is down for 20 s and takes 50 calls a second. Without the key groups, there is a retry storm.
#
#   goapher simulate examples/tuning/storm.yaml --runs 5000 --arrivals at-once
goal: {charged: true}
groups:
  cards: {rate: {calls: 50, per: 1s}, breaker: {failures: 5, cooldown: 2s}}
actions:
  - name: charge
    group: cards
    cost: 1
    effects: {charged: true}
    qos: RETRY
    faults:
      latency: 10ms
      provider: {outage: {from: 0s, to: 20s}, rate_limit: {calls: 50, per: 1s}}
