package task

// UnionFind keeps disjoint sets of numbers. It holds the parent of each.
type UnionFind []int32

// NewUnionFind returns a set for each number below n.
func NewUnionFind(n int) UnionFind {
	u := make(UnionFind, n)
	for v := range u {
		u[v] = int32(v)
	}
	return u
}

// Find returns the number that stands for the set of v.
func (u UnionFind) Find(v int32) int32 {
	for u[v] != v {
		u[v] = u[u[v]]
		v = u[v]
	}
	return v
}

// Join makes one set of two.
func (u UnionFind) Join(v, w int32) { u[u.Find(w)] = u.Find(v) }

// number numbers the n sets in the order of their first variables. Those that it
// is told to skip must be alone in their sets, and get -1.
func (u UnionFind) number(skip func(v int32) bool) (set []int32, n int32) {
	set = filled(len(u), -1)
	for v := range int32(len(u)) {
		if skip(v) {
			continue
		}
		r := u.Find(v)
		if set[r] < 0 {
			set[r] = n
			n++
		}
		set[v] = set[r]
	}
	return set, n
}
