package task

// Index holds a list of numbers for each key from 0 up, in two allocations.
type Index struct {
	start []int32
	items []int32
}

// NewIndex builds an index of the pairs that list passes to add. It calls list
// twice, and must get the same pairs each time. Lists keep the order of add.
func NewIndex(keys int, list func(add func(key, item int32))) Index {
	x := Index{start: make([]int32, keys+2)}
	list(func(key, _ int32) { x.start[key+2]++ })
	for i := 2; i < len(x.start); i++ {
		x.start[i] += x.start[i-1]
	}
	x.items = make([]int32, x.start[keys+1])
	list(func(key, item int32) {
		x.items[x.start[key+1]] = item
		x.start[key+1]++
	})
	return x
}

// At returns the list for key.
func (x *Index) At(key int32) []int32 { return x.items[x.start[key]:x.start[key+1]] }

// Consumers returns, for each test, the actions that need it.
func (t *Task) Consumers() Index { return t.byTest(func(a *Action) []int32 { return a.Needs }) }

// Achievers returns, for each test, the actions that can make it pass.
func (t *Task) Achievers() Index { return t.byTest(func(a *Action) []int32 { return a.Gives }) }

func (t *Task) byTest(tests func(*Action) []int32) Index {
	return NewIndex(len(t.Tests), func(add func(key, item int32)) {
		for a := range t.Actions {
			for _, test := range tests(&t.Actions[a]) {
				add(test, int32(a))
			}
		}
	})
}

// Writers returns, for each variable, the actions that have an effect on it.
func (t *Task) Writers() Index {
	return NewIndex(len(t.Vars), func(add func(key, item int32)) {
		for a := range t.Actions {
			for _, e := range t.Actions[a].Effects {
				add(e.Var, int32(a))
			}
		}
	})
}

// TestsByVar returns, for each variable, the tests on it.
func (t *Task) TestsByVar() Index {
	return NewIndex(len(t.Vars), func(add func(key, item int32)) {
		for i, test := range t.Tests {
			add(test.Var, int32(i))
		}
	})
}
