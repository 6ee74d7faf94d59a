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
    qos: {max_attempts: 2, idempotent: true, backoff_initial: 1s, timeout: 10s}
    run: echo "the courier is out" >&2; exit 1

  - name: deliver_slow
    preconditions: {written: true}
    effects: {delivered: true}
    cost: 3
    qos: FIRE_ONCE # never repeated, whatever goes wrong
    run: cat hello.txt >> delivered.txt
