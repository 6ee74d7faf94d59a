package pattern

import (
	"github.com/goapher/goapher/internal/search/task"
	"github.com/goapher/goapher/internal/search/work"
)

// Tables estimate a state as the best of several partitions. They remember the
// state last estimated, so as to update only what an action changes.
type Tables struct {
	meter  *work.Meter
	tables []table
	places [][]place // by variable

	sums, next [maxPartitions]int64 // by partition
	moved      []int32              // tables whose shift may not be zero
}

// table is the distances of one projection in all partitions that use it.
type table struct {
	vars, strides, ids []int32
	columns            []uint8 // the partitions
	rows               []int64 // for each state, a distance in each column

	rank, shift int32
	row         []int64 // of the state last estimated
}

// place is a variable's part in the ranks of a table.
type place struct{ table, stride int32 }

func newTables(t *task.Task, partitions []partition, meter *work.Meter) *Tables {
	x := &Tables{meter: meter, places: make([][]place, len(t.Vars))}
	index := map[*projection]int{}
	for _, c := range partitions {
		for _, s := range c {
			if _, ok := index[s.projection]; ok {
				continue
			}
			index[s.projection] = len(x.tables)
			for i, v := range s.vars {
				x.places[v] = append(x.places[v], place{int32(len(x.tables)), s.strides[i]})
			}
			x.tables = append(x.tables, table{
				vars: s.vars, strides: s.strides, ids: s.ids,
				columns: make([]uint8, 0, s.uses), rows: make([]int64, s.uses*s.states),
			})
			meter.Spend(300 + 4*s.uses*s.states)
		}
	}
	for column, c := range partitions {
		for _, s := range c {
			table := &x.tables[index[s.projection]]
			for id, d := range s.part {
				table.rows[id*s.uses+len(table.columns)] = d
			}
			table.columns = append(table.columns, uint8(column))
		}
	}
	return x
}

// Estimate returns a lower bound on the cost from a reachable state to the goal,
// or task.Infinite for a dead end.
func (x *Tables) Estimate(state []int32) int64 {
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
			return task.Infinite
		}
		t.rank, t.row = rank, t.rows[id*width:][:width]
		for j, d := range t.row {
			x.sums[t.columns[j]] += d
		}
		work += 6 + len(t.vars) + width
	}
	x.meter.Spend(work)
	return largest(&x.sums)
}

// After is Estimate for the state that action a leads to from the one last
// estimated, which must be passed again and be no dead end.
func (x *Tables) After(state []int32, a *task.Action) int64 {
	moved := x.moved[:0]
	for _, e := range a.Effects {
		places := x.places[e.Var]
		if len(places) == 0 {
			continue
		}
		change := e.After(state[e.Var]) - state[e.Var]
		for _, p := range places {
			t := &x.tables[p.table]
			if t.shift == 0 {
				moved = append(moved, p.table)
			}
			t.shift += change * p.stride
		}
	}
	x.next, x.moved = x.sums, moved
	dead, work := false, 15
	for _, i := range moved {
		t := &x.tables[i]
		id, width := int(t.ids[t.rank+t.shift]), len(t.columns)
		if t.shift = 0; id == none {
			dead = true
			continue
		}
		for j, d := range t.rows[id*width:][:width] {
			x.next[t.columns[j]] += d - t.row[j]
		}
		work += 8 + width
	}
	x.meter.Spend(work)
	if dead {
		return task.Infinite
	}
	return largest(&x.next)
}

func largest(sums *[maxPartitions]int64) (h int64) {
	for _, sum := range sums {
		h = max(h, sum)
	}
	return h
}
