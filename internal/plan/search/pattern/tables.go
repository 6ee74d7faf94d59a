package pattern

import (
	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// Tables estimate a state as the best of several partitions. They remember the
// state last estimated, so as to update only what an action changes.
type Tables struct {
	meter  *work.Meter
	tables []table
	places [][]place // by variable

	state      []int32              // last estimated, or empty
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
