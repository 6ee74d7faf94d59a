package pattern

import "github.com/goapher/goapher/internal/plan/search/task"

// Estimate returns a lower bound on the cost from a reachable state to the goal,
// or task.Infinite for a dead end.
func (x *Tables) Estimate(state []int32) int64 {
	if !x.follow(state) && !x.lookUp(state) {
		x.state = x.state[:0]
		return task.Infinite
	}
	x.state = append(x.state[:0], state...)
	return largest(&x.sums)
}

// lookUp sums up all tables, and reports whether the state may lead anywhere.
func (x *Tables) lookUp(state []int32) bool {
	clear(x.sums[:])
	work := 10
	for i := range x.tables {
		t := &x.tables[i]
		var rank int32
		for j, v := range t.vars {
			rank += state[v] * t.strides[j]
		}
		id, width := int(t.ids[rank]), len(t.columns)
		if id == none {
			return false
		}
		t.rank, t.row = rank, t.rows[id*width:][:width]
		for j, d := range t.row {
			x.sums[t.columns[j]] += d
		}
		work += 6 + len(t.vars) + width
	}
	x.meter.Spend(work)
	return true
}

// follow does the same from the state last estimated, if that is less work.
func (x *Tables) follow(state []int32) bool {
	changes := 0
	for v, val := range x.state {
		if val != state[v] {
			changes += len(x.places[v])
		}
	}
	x.meter.Spend(len(x.state) / 2)
	if len(x.state) == 0 || 2*changes > len(x.tables) {
		return false
	}
	for v, val := range x.state {
		if val != state[v] {
			x.move(int32(v), state[v]-val)
		}
	}
	return x.settle(&x.sums, true)
}

// After is Estimate for the state that action a leads to from the one last
// estimated, which must be no dead end.
func (x *Tables) After(a *task.Action) int64 {
	for _, e := range a.Effects {
		if old := x.state[e.Var]; len(x.places[e.Var]) > 0 {
			x.move(e.Var, e.After(old)-old)
		}
	}
	x.next = x.sums
	if !x.settle(&x.next, false) {
		return task.Infinite
	}
	return largest(&x.next)
}

// move notes that the value of v changes by the given amount.
func (x *Tables) move(v, by int32) {
	for _, p := range x.places[v] {
		t := &x.tables[p.table]
		if t.shift == 0 {
			x.moved = append(x.moved, p.table)
		}
		t.shift += by * p.stride
	}
}

// settle adds the moves to sums, and reports whether they may lead anywhere. The
// tables go back to where they were, unless they are to stay.
func (x *Tables) settle(sums *[maxPartitions]int64, stay bool) (alive bool) {
	alive = true
	work := 15
	for _, i := range x.moved {
		t := &x.tables[i]
		rank := t.rank + t.shift
		id, width := int(t.ids[rank]), len(t.columns)
		t.shift = 0
		if id == none {
			alive = false
			continue
		}
		row := t.rows[id*width:][:width]
		for j, d := range row {
			sums[t.columns[j]] += d - t.row[j]
		}
		work += 8 + width
		if stay {
			t.rank, t.row = rank, row
		}
	}
	x.moved = x.moved[:0]
	x.meter.Spend(work)
	return alive
}

func largest(sums *[maxPartitions]int64) (h int64) {
	for _, sum := range sums {
		h = max(h, sum)
	}
	return h
}
