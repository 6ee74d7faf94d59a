package task

// Reach finds the tests that can come to pass and the actions that can run, if
// no action ever undoes anything. What it does not reach, no plan does. Actions
// of Infinite cost are left out. It takes linear time.
func (t *Task) Reach() (tests, actions []bool) {
	tests, actions = make([]bool, len(t.Tests)), make([]bool, len(t.Actions))
	queue := make([]int32, 0, len(t.Tests))
	reach := func(test int32) {
		if !tests[test] {
			tests[test] = true
			queue = append(queue, test)
		}
	}
	run := func(a int32) {
		if t.Actions[a].Cost < Infinite {
			actions[a] = true
			for _, test := range t.Actions[a].Gives {
				reach(test)
			}
		}
	}

	for i, test := range t.Tests {
		if test.Passes(t.Start[test.Var]) || t.Assumed(int32(i)) {
			reach(int32(i))
		}
	}
	missing := make([]int32, len(t.Actions))
	for a := range t.Actions {
		missing[a] = int32(len(t.Actions[a].Needs))
		if missing[a] == 0 {
			run(int32(a))
		}
	}
	consumers := t.Consumers()
	for i := 0; i < len(queue); i++ { //nolint:intrange // The queue grows.
		for _, a := range consumers.At(queue[i]) {
			missing[a]--
			if missing[a] == 0 {
				run(a)
			}
		}
	}
	return tests, actions
}

// Relevant finds, going back from the goal, the tests that a plan may depend on
// and the usable actions that help to pass them. Every plan is still a plan
// without the other actions. It takes linear time.
func (t *Task) Relevant(usable []bool) (tests, actions []bool) {
	tests, actions = make([]bool, len(t.Tests)), make([]bool, len(t.Actions))
	always := t.constant(usable)
	queue := make([]int32, 0, len(t.Tests))
	need := func(needs []int32) {
		for _, test := range needs {
			if !tests[test] && !always[test] {
				tests[test] = true
				queue = append(queue, test)
			}
		}
	}

	achievers, writers := t.Achievers(), Index{}
	if t.Counted() || t.Wide() {
		writers = t.Writers()
	}
	counted := make([]bool, len(t.Vars))
	need(t.Goal)
	for i := 0; i < len(queue); i++ { //nolint:intrange // The queue grows.
		helpers := achievers.At(queue[i])
		// Any change to a counter may be a step on the way to the test.
		if v := t.Tests[queue[i]].Var; (t.Vars[v].Counter != nil || t.Assumed(queue[i])) && !counted[v] {
			counted[v], helpers = true, writers.At(v)
		}
		for _, a := range helpers {
			if usable[a] && !actions[a] {
				actions[a] = true
				need(t.Actions[a].Needs)
			}
		}
	}
	return tests, actions
}

// constant finds tests that pass at the start and that no usable action undoes.
func (t *Task) constant(usable []bool) []bool {
	changes := make([]bool, len(t.Vars))
	for a := range t.Actions {
		for _, e := range t.Actions[a].Effects {
			if usable[a] && (e.Map != nil || e.Val != t.Start[e.Var]) {
				changes[e.Var] = true
			}
		}
	}
	always := make([]bool, len(t.Tests))
	for i, test := range t.Tests {
		always[i] = !changes[test.Var] && test.Passes(t.Start[test.Var])
	}
	return always
}
