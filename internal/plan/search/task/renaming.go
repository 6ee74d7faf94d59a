package task

// renaming numbers afresh the variables, values and tests that a reduced task
// keeps. Values that no test tells apart become one, as do equal tests.
type renaming struct {
	vars  []Var
	tests []Test
	start []int32

	first   []int32 // the old task's Facts
	newVar  []int32 // -1 if dropped, as in newVal and newTest
	newVal  []int32 // by old fact
	newTest []int32
}

func newRenaming(t *Task, tests, actions []bool) *renaming {
	n := 0
	for _, kept := range tests {
		if kept {
			n++
		}
	}
	r := &renaming{first: t.Facts(), tests: make([]Test, 0, n)}
	n = min(n, len(t.Vars))
	r.vars, r.start = make([]Var, 0, n), make([]int32, 0, n)
	r.newVar = filled(len(t.Vars), -1)
	r.newTest = filled(len(t.Tests), -1)
	r.newVal = filled(int(r.first[len(t.Vars)]), -1)
	for v, val := range t.Start {
		r.newVal[r.first[v]+val] = 0
	}
	for a := range t.Actions {
		for _, e := range t.Actions[a].Effects {
			if actions[a] && t.Vars[e.Var].Plain() {
				r.newVal[r.first[e.Var]+e.Val] = 0
			}
		}
	}

	byVar := t.TestsByVar()
	var kept, scratch []int32
	for v := range int32(len(t.Vars)) {
		kept = kept[:0]
		for _, test := range byVar.At(v) {
			if tests[test] {
				kept = append(kept, test)
			}
		}
		if len(kept) > 0 && !t.Vars[v].Plain() {
			r.addUnchanged(t, v, kept)
		} else if len(kept) > 0 {
			scratch = r.addVar(t, v, kept, scratch)
		}
	}
	return r
}

func (r *renaming) addUnchanged(t *Task, v int32, tests []int32) {
	r.newVar[v] = int32(len(r.vars))
	r.vars, r.start = append(r.vars, t.Vars[v]), append(r.start, t.Start[v])
	for _, test := range tests {
		r.newTest[test] = int32(len(r.tests))
		r.tests = append(r.tests, Test{r.newVar[v], t.Tests[test].Val, t.Tests[test].Set})
	}
}

// addVar adds v with the given tests. It returns scratch, for the next call.
func (r *renaming) addVar(t *Task, v int32, tests, scratch []int32) []int32 {
	class := r.newVal[r.first[v]:r.first[v+1]]
	size, scratch := partition(class, t.Tests, tests, scratch)
	r.newVar[v] = int32(len(r.vars))
	r.vars, r.start = append(r.vars, Var{Size: size}), append(r.start, class[t.Start[v]])

	testFor := refill(scratch, size) // the new test for each single value
	for _, old := range tests {
		test, passing := renameTest(t.Tests[old], class, size)
		test.Var = r.newVar[v]
		switch {
		case passing == size:
			continue
		case test.Set == nil && testFor[test.Val] >= 0:
			r.newTest[old] = testFor[test.Val]
			continue
		case test.Set == nil:
			testFor[test.Val] = int32(len(r.tests))
		}
		r.newTest[old] = int32(len(r.tests))
		r.tests = append(r.tests, test)
	}
	return testFor
}

// partition splits the values whose class is 0 into the classes that the chosen
// tests tell apart, and returns their number.
func partition(class []int32, tests []Test, chosen, scratch []int32) (size int32, _ []int32) {
	size = 1
	compact := func() {
		scratch = refill(scratch, size)
		size = 0
		for val, c := range class {
			if c < 0 {
				continue
			}
			if scratch[c] < 0 {
				scratch[c] = size
				size++
			}
			class[val] = scratch[c]
		}
	}
	for _, i := range chosen {
		test := tests[i]
		if test.Set == nil {
			if class[test.Val] >= 0 {
				class[test.Val] = size
				size++
			}
			continue
		}
		for val, has := range test.Set.Has {
			if has && class[val] >= 0 {
				class[val] += size
			}
		}
		size *= 2
		compact()
	}
	compact()
	return size, scratch
}

// renameTest returns the test on classes, and how many of them pass it.
func renameTest(old Test, class []int32, size int32) (test Test, passing int32) {
	if old.Set == nil && class[old.Val] >= 0 {
		return Test{Val: class[old.Val]}, 1
	}
	has := make([]bool, size)
	for val, c := range class {
		if c >= 0 && !has[c] && old.Passes(int32(val)) {
			has[c], test.Val = true, c
			passing++
		}
	}
	if passing != 1 {
		test.Set = &Set{Has: has}
	}
	return test, passing
}

func (r *renaming) appendTests(to, old []int32) []int32 {
	for _, test := range old {
		if r.newTest[test] >= 0 {
			to = append(to, r.newTest[test])
		}
	}
	return to
}

func (r *renaming) effect(e Effect) (_ Effect, kept bool) {
	v := r.newVar[e.Var]
	if v >= 0 && r.vars[v].Plain() {
		e.Val = r.newVal[r.first[e.Var]+e.Val]
	}
	e.Var = v
	return e, v >= 0
}

func filled(n int, x int32) []int32 {
	s := make([]int32, n)
	for i := range s {
		s[i] = x
	}
	return s
}

// refill returns s with n elements, all -1.
func refill(s []int32, n int32) []int32 {
	s = s[:0]
	for range n {
		s = append(s, -1)
	}
	return s
}
