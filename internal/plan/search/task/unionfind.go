package task

// unionFind keeps disjoint sets of variables. It holds the parent of each.
type unionFind []int32

func newUnionFind(n int) unionFind {
	u := make(unionFind, n)
	for v := range u {
		u[v] = int32(v)
	}
	return u
}

func (u unionFind) root(v int32) int32 {
	for u[v] != v {
		u[v] = u[u[v]]
		v = u[v]
	}
	return v
}

func (u unionFind) join(v, w int32) { u[u.root(w)] = u.root(v) }

// number numbers the n sets in the order of their first variables. Those that it
// is told to skip must be alone in their sets, and get -1.
func (u unionFind) number(skip func(v int32) bool) (set []int32, n int32) {
	set = filled(len(u), -1)
	for v := range int32(len(u)) {
		if skip(v) {
			continue
		}
		r := u.root(v)
		if set[r] < 0 {
			set[r] = n
			n++
		}
		set[v] = set[r]
	}
	return set, n
}
