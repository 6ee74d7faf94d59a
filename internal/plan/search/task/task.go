// Package task is the planning problem as the search sees it: variables with
// numbered values, tests on them, and actions with integer costs. It also holds
// the transformations that shrink a task without changing its optimal cost.
package task

import "slices"

// Infinite is the cost of what cannot be done. Twice it does not overflow.
const Infinite int64 = 1 << 61

// Task asks for the cheapest sequence of actions that leads from Start to a
// state which passes every test in Goal, and whose Uses fit in Budget.
type Task struct {
	Vars    []Var
	Tests   []Test
	Actions []Action
	Start   []int32 // a value for each variable
	Goal    []int32 // indexes into Tests
	Budget  []int64 // a limit for each resource
}

// Var is a variable with the values 0 to Size-1.
type Var struct {
	Size    int32
	Counter *Counter // set if actions add to the variable
	// Wide says that it has so many values and so many tests on sets of them that no table of the two would be linear in
	// size. Those sets are functions. No action Gives such a test, and whatever ignores undoing takes it to pass.
	Wide bool
}

// Plain reports whether the variable's values may be told apart, merged and paired by tables of its tests.
func (v Var) Plain() bool { return v.Counter == nil && !v.Wide }

// Open reports whether the variable also has values from Size upwards, which
// are numbered as the search meets them.
func (v Var) Open() bool { return v.Counter != nil && v.Counter.Open }

// Test asks that Var has the value Val, or any in Set if that is not nil. Tests
// on counters always have a Set.
type Test struct {
	Var, Val int32
	Set      *Set
}

// Passes reports whether the value val passes the test.
func (t Test) Passes(val int32) bool {
	if t.Set == nil {
		return val == t.Val
	}
	return t.Set.Contains(val)
}

// Effect gives Var the value Val, or the one that Map makes of its old value.
type Effect struct {
	Var, Val int32
	Map      *Map
}

// After returns the value that the effect leaves in place of old.
func (e Effect) After(old int32) int32 {
	if e.Map == nil {
		return e.Val
	}
	return e.Map.Of(old)
}

// Action is a step that a plan can take. It has at most one test and one effect
// for each variable.
type Action struct {
	Needs   []int32 // indexes into Tests
	Effects []Effect
	Gives   []int32 // the tests that it can make pass; see Task.Link
	Cost    int64
	Uses    []int64 // an amount for each resource in Task.Budget
	ID      int32   // kept by every transformation
	// Closing actions can be put off until the end of any plan, and be chosen
	// there: of those that give the same, the first that can run is the cheapest.
	Closing bool
}

// Holds reports whether the state passes all the given tests.
func (t *Task) Holds(tests, state []int32) bool {
	for _, i := range tests {
		if test := t.Tests[i]; !test.Passes(state[test.Var]) {
			return false
		}
	}
	return true
}

// Initially reports whether a test passes at the start.
func (t *Task) Initially(test int32) bool { return t.Tests[test].Passes(t.Start[t.Tests[test].Var]) }

// Assumed reports whether a test is one on a set of a wide variable's values.
func (t *Task) Assumed(test int32) bool {
	return t.Tests[test].Set != nil && t.Vars[t.Tests[test].Var].Wide
}

// Apply changes state as the action does.
func (a *Action) Apply(state []int32) {
	for _, e := range a.Effects {
		state[e.Var] = e.After(state[e.Var])
	}
}

// Size is the measure of a task that linear algorithms take time in.
func (t *Task) Size() int {
	n := len(t.Vars) + len(t.Tests)
	for i := range t.Actions {
		n += 1 + len(t.Actions[i].Needs) + len(t.Actions[i].Effects)
	}
	return n
}

// Costs returns the cost of each action.
func (t *Task) Costs() []int64 {
	costs := make([]int64, len(t.Actions))
	for i := range t.Actions {
		costs[i] = t.Actions[i].Cost
	}
	return costs
}

// Facts numbers all pairs of a variable and a value: the pair (v, x) is
// first[v]+x, and the last element of first is the number of pairs.
func (t *Task) Facts() (first []int32) {
	first = make([]int32, len(t.Vars)+1)
	for i, v := range t.Vars {
		first[i+1] = first[i] + v.Size
	}
	return first
}

// Priced returns t with other costs and no budget.
func (t *Task) Priced(costs []int64) *Task {
	if len(t.Budget) == 0 && slices.EqualFunc(t.Actions, costs, func(a Action, cost int64) bool { return a.Cost == cost }) {
		return t
	}
	out := *t
	out.Actions, out.Budget = slices.Clone(t.Actions), nil
	for a, cost := range costs {
		out.Actions[a].Cost, out.Actions[a].Uses = cost, nil
	}
	return &out
}

// Counted reports whether t has a counter.
func (t *Task) Counted() bool {
	return slices.ContainsFunc(t.Vars, func(v Var) bool { return v.Counter != nil })
}

// Wide reports whether t has a wide variable.
func (t *Task) Wide() bool {
	return slices.ContainsFunc(t.Vars, func(v Var) bool { return v.Wide })
}

// Endless reports whether t may have no end of states.
func (t *Task) Endless() bool { return slices.ContainsFunc(t.Vars, Var.Open) }
