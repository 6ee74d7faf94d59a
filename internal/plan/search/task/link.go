package task

// Link works out what each action Gives. It must be called on a new task before
// anything else; the transformations return linked tasks.
func (t *Task) Link() {
	first := t.Facts()
	facts := first[len(t.Vars)]
	// Tests for one value are listed under that fact, and the others after
	// all facts, under their variable.
	tests := NewIndex(int(facts)+len(t.Vars), func(add func(key, item int32)) {
		for i, test := range t.Tests {
			if test.Set == nil {
				add(first[test.Var]+test.Val, int32(i))
			} else if !t.Vars[test.Var].Wide {
				add(facts+test.Var, int32(i))
			}
		}
	})

	gives := make([]int32, 0, 2*len(t.Actions))
	for i := range t.Actions {
		a, from := &t.Actions[i], len(gives)
		for _, e := range a.Effects {
			if t.Vars[e.Var].Counter == nil && !t.needsValue(a, e.Var, e.Val) {
				gives = append(gives, tests.At(first[e.Var]+e.Val)...)
			}
			if t.depletes(e) {
				continue
			}
			for _, test := range tests.At(facts + e.Var) {
				if t.enters(e, t.Tests[test].Set) {
					gives = append(gives, test)
				}
			}
		}
		a.Gives = gives[from:len(gives):len(gives)]
	}
}

// depletes reports whether e only takes from a stock, which makes no test pass.
func (t *Task) depletes(e Effect) bool {
	return e.Map != nil && e.Map.Change.Hi <= 0 && t.Vars[e.Var].Counter.Stock
}

// needsValue reports whether a can only run where v has the value val.
func (t *Task) needsValue(a *Action, v, val int32) bool {
	for _, i := range a.Needs {
		if test := t.Tests[i]; test.Var == v {
			return test.Set == nil && test.Val == val
		}
	}
	return false
}

// enters reports whether e might lead from a value outside s to one inside.
func (t *Task) enters(e Effect, s *Set) bool {
	switch v := t.Vars[e.Var]; {
	case e.Map == nil:
		return s.Contains(e.Val)
	case v.Open():
		return !s.Range.Within(v.Counter.Range).Empty()
	}
	for from, to := range e.Map.To {
		if s.Has[to] && !s.Has[from] {
			return true
		}
	}
	return false
}
