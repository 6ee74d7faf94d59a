package task

import "slices"

// Shared is the owner of a variable that many factors write, such as a counter.
const Shared = -1

// Factoring divides a task into factors that have little to do with each other.
// An action writes the variables of its own factor and Shared ones, but may test any.
type Factoring struct {
	Count int32
	// Owner holds the factor of each variable, or Shared.
	Owner []int32
	// Home holds the factor of each action, or Shared if all that it writes is.
	Home []int32
	// Exact says that the factors have nothing at all to do with each other.
	Exact bool

	actions Index
}

// Actions returns the actions of a factor, or those whose home is Shared.
func (f *Factoring) Actions(factor int32) []int32 { return f.actions.At(factor + 1) }

// Factor divides a reduced task into at least so many factors, or returns nil. It
// cuts as little as it can: only at the variables that the most actions mention,
// and at the actions that test the most variables. Nothing that has minDegree
// such ties or fewer is cut.
func (t *Task) Factor(least int32, minDegree int) *Factoring {
	d := t.degrees()
	if f := t.factorAt(d, d.most); f.Count >= least {
		f.Exact = true
		return f.indexed()
	}
	for limit := d.most / 2; limit >= minDegree; limit /= 2 {
		if f := t.factorAt(d, limit); f.Count >= least && 2*f.largest() <= len(t.Actions) {
			return f.indexed()
		}
	}
	return nil
}

// degrees counts, for each variable, the actions that write it and that test it.
type degrees struct {
	writers, readers []int32
	most             int // of those counts, and of the needs of one action
}

func (t *Task) degrees() degrees {
	d := degrees{writers: make([]int32, len(t.Vars)), readers: make([]int32, len(t.Vars))}
	for i := range t.Actions {
		a := &t.Actions[i]
		d.most = max(d.most, len(a.Needs))
		for _, e := range a.Effects {
			d.writers[e.Var]++
		}
		for _, test := range a.Needs {
			d.readers[t.Tests[test].Var]++
		}
	}
	for v := range t.Vars {
		d.most = max(d.most, int(d.writers[v]), int(d.readers[v]))
	}
	return d
}

// factorAt groups the variables that actions tie together, but for the ties of
// whatever has a degree above limit.
func (t *Task) factorAt(d degrees, limit int) *Factoring {
	shared := func(v int32) bool { return int(d.writers[v]) > limit }
	sets, home := NewUnionFind(len(t.Vars)), filled(len(t.Actions), Shared)
	for i := range t.Actions {
		a := &t.Actions[i]
		for _, e := range a.Effects {
			switch {
			case shared(e.Var):
			case home[i] == Shared:
				home[i] = e.Var
			default:
				sets.Join(home[i], e.Var)
			}
		}
		if home[i] == Shared || len(a.Needs) > limit {
			continue
		}
		for _, test := range a.Needs {
			if v := t.Tests[test].Var; !shared(v) && int(d.readers[v]) <= limit {
				sets.Join(home[i], v)
			}
		}
	}
	f := &Factoring{Home: home}
	f.Owner, f.Count = sets.number(shared)
	for a, v := range home {
		if v != Shared {
			home[a] = f.Owner[v]
		}
	}
	return f
}

// largest returns the greatest number of actions that have the same home.
func (f *Factoring) largest() int {
	sizes := make([]int, f.Count+1)
	for _, factor := range f.Home {
		sizes[factor+1]++
	}
	return slices.Max(sizes)
}

func (f *Factoring) indexed() *Factoring {
	f.actions = NewIndex(int(f.Count)+1, func(add func(key, item int32)) {
		for a, factor := range f.Home {
			add(factor+1, int32(a))
		}
	})
	return f
}
