# Say what each action needs, does and costs. goapher finds the order.
# Commands run in this file's folder, and read the state as $STATE_<KEY>.
name: hello
state: {who: world}
goal: {delivered: true}
limits: {max_actions: 20, max_wall_clock: 1m}

actions:
  - name: write
    effects: {written: true}
    cost: 1
    run: echo "Hello, $STATE_WHO" > hello.txt
    verify: test -s hello.txt

  - name: deliver_fast
    description: The cheap route. It is broken, so that you can watch a retry and a replan.
    preconditions: {written: true}
    effects: {delivered: true}
    cost: 1
    # Each replan that comes back to an action allows max_attempts again, so 3 can mean 33. on_exhausted: ban makes it the total.
    qos: {max_attempts: 2, on_exhausted: ban, idempotent: true, backoff_initial: 1s, timeout: 10s}
    run: echo "the courier is out" >&2; exit 1

  - name: deliver_slow
    preconditions: {written: true}
    effects: {delivered: true}
    cost: 3
    # Tried again only where it is proven that nothing happened: the choice for a payment. A client that retries by itself
    # (curl --retry, the AWS CLI and SDKs) defeats this and FIRE_ONCE alike, so turn its retries off.
    qos: AT_MOST_ONCE
    run: cat hello.txt >> delivered.txt
