# yaml-language-server: $schema=../../docs/domain.schema.json
#
# Upgrades a fleet whose hosts are known only once a step has listed them. Hosts are worked on in parallel, but at most
# two are out of service. The new version does not work on web3, which is put back in service with the old one.
# The fleet is make-believe: fleet.sh keeps it in the folder "out" beside this file.
name: rolling
state: {version: "2.0"}
goal: {hosts.*.done: true}
parallel: 4
capacity: {down: 2}

actions:
  - name: discover
    description: The plan goes as far as this step, and on from there once the list is known.
    effects: {hosts: {produced: true}}
    cost: 1
    qos: RETRY
    run: sh fleet.sh list > "$GOAPHER_OUTPUT"

  - name: drain
    for_each: {host: hosts}
    preconditions: {host.drained: false}
    effects: {host.drained: true, down: {add: 1}}
    cost: 1
    qos: RETRY
    run: sh fleet.sh drain "$ITEM_HOST"
    compensate: sh fleet.sh enable "$ITEM_HOST"
    compensate_qos: {timeout: 10s}

  - name: upgrade
    for_each: {host: hosts}
    preconditions: {host.drained: true}
    effects: {host.upgraded: true}
    cost: 1
    qos: RETRY
    run: sh fleet.sh install "$ITEM_HOST" "$STATE_VERSION"
    compensate: sh fleet.sh install "$ITEM_HOST" "$ITEM_HOST_VERSION"
    compensate_qos: {timeout: 10s}

  - name: check
    description: Finds out whether the host works. The plan assumes that it does, and turns another way if not.
    for_each: {host: hosts}
    preconditions: {host.upgraded: true}
    effects: {host.health: {outcomes: {good: 0.9, bad: 0.1}}}
    cost: 1
    qos: RETRY
    run: sh fleet.sh check "$ITEM_HOST" > "$GOAPHER_OUTPUT"

  - name: enable
    for_each: {host: hosts}
    preconditions: {host.drained: true, host.health: good}
    effects: {host.drained: false, host.done: true, down: {subtract: 1}}
    cost: 1
    qos: RETRY
    run: sh fleet.sh enable "$ITEM_HOST"
    compensate: sh fleet.sh drain "$ITEM_HOST"
    compensate_qos: {timeout: 10s}

  - name: put_back
    description: Returns a host to service with the version that the list gave for it.
    for_each: {host: hosts}
    preconditions: {host.drained: true, host.health: bad}
    effects: {host.drained: false, host.upgraded: false, host.done: true, down: {subtract: 1}}
    cost: 3
    qos: RETRY
    run: sh fleet.sh install "$ITEM_HOST" "$ITEM_HOST_VERSION" && sh fleet.sh enable "$ITEM_HOST"
    compensate: sh fleet.sh drain "$ITEM_HOST"
    compensate_qos: {timeout: 10s}
