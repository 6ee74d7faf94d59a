package symmetry

import (
	"cmp"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/task"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// A colouring gives each vertex a hash of its surroundings. An automorphism keeps the colours.
type colouring []uint64

// maxMisses is how many exchanges within one colour may fail in a row.
const maxMisses = 3

// Find returns the symmetries of a task, leaving aside its budget, or nil if it finds none. It stops at limit, or after so
// much work as patience with nothing found, and reports whether it had looked everywhere.
//
// It tries to exchange each fact with the next of its colour. For identical objects that gives the exchanges of
// neighbours, by which they can be sorted.
func Find(t *task.Task, meter *work.Meter, patience, limit int64) (_ *Group, complete bool) {
	f := finder{patience: patience, end: limit, limit: min(limit, meter.Spent+patience), seen: map[uint64]struct{}{}}
	g := newGraph(t, meter, f.limit)
	if g == nil {
		return nil, false
	}
	f.graph, f.orbits = g, task.NewUnionFind(len(g.kinds))
	base := make(colouring, len(g.kinds))
	for v, kind := range g.kinds {
		base[v] = mix(uint64(kind))
	}
	base = f.refine(base)
	for _, class := range f.classes(base) {
		f.exchangeWithin(class, base)
	}
	return newGroup(g, f.found, f.orbits), meter.Before(f.limit)
}

type finder struct {
	*graph
	// limit is patience after the latest find, and at most end.
	limit, patience, end int64
	orbits               task.UnionFind
	found                [][]int32 // automorphisms, on the facts and the variables
	seen                 map[uint64]struct{}
}

func mix(x uint64) uint64 {
	x = (x + 0x632be59bd9b4e019) * 0x9e3779b97f4a7c15
	x ^= x >> 32
	return x * 0xd6e8feb86659fd93
}

// refine recolours each vertex by its neighbours until that tells no more facts or variables apart. It changes c.
func (f *finder) refine(c colouring) colouring {
	next, subjects := make(colouring, len(c)), int(f.facts())+len(f.task.Vars)
	for colours := 0; f.meter.Before(f.limit); {
		for range 2 { // from a fact to another is two edges
			for v := range c {
				sum := c[v]
				for _, a := range f.around(int32(v)) {
					x := c[a.to] * (2*uint64(a.kind) + 0x9e3779b97f4a7c15)
					sum += x ^ x>>29
				}
				next[v] = mix(sum)
			}
			c, next = next, c
		}
		clear(f.seen)
		for _, colour := range c[:subjects] {
			f.seen[colour] = struct{}{}
		}
		f.meter.Spend(2*len(f.arcs) + 6*len(c) + 10*subjects)
		if len(f.seen) == colours {
			break
		}
		colours = len(f.seen)
	}
	return c
}

// classes returns the variables, and then the facts, that share a colour. Those of a counter go with it.
func (f *finder) classes(c colouring) (classes [][]int32) {
	places := map[uint64]int{}
	add := func(v int32) {
		if _, known := places[c[v]]; !known {
			places[c[v]], classes = len(classes), append(classes, nil)
		}
		classes[places[c[v]]] = append(classes[places[c[v]]], v)
	}
	for v := range int32(len(f.task.Vars)) {
		add(f.facts() + v)
	}
	variables := len(classes)
	for fact := range f.facts() {
		if len(f.around(fact)) > 0 {
			add(fact)
		}
	}
	// An exchange of a few objects may shuffle many, which would then seem to need none of their own.
	for _, some := range [][][]int32{classes[:variables], classes[variables:]} {
		slices.SortStableFunc(some, func(a, b []int32) int { return cmp.Compare(len(b), len(a)) })
	}
	return classes
}

func (f *finder) exchangeWithin(class []int32, base colouring) {
	var left, right colouring
	for i, misses := 1, 0; i < len(class) && misses < maxMisses && f.meter.Before(f.limit); i++ {
		if left, right = right, nil; f.orbits.Find(class[i-1]) == f.orbits.Find(class[i]) {
			continue
		}
		if left == nil {
			left = f.single(base, class[i-1])
		}
		right = f.single(base, class[i])
		image := f.match(left, right)
		if misses++; image == nil || !f.keeps(image) {
			continue
		}
		misses, image = 0, image[:int(f.facts())+len(f.task.Vars)]
		for v, to := range image {
			f.orbits.Join(int32(v), to)
		}
		f.found, f.limit = append(f.found, slices.Clone(image)), min(f.end, f.meter.Spent+f.patience)
	}
}

// single returns a colouring in which a vertex has been given a colour of its own.
func (f *finder) single(c colouring, v int32) colouring {
	c = slices.Clone(c)
	c[v] = mix(c[v])
	return f.refine(c)
}

// match returns a permutation that takes one colouring to another, or nil. A vertex that has the same colour in both
// stays. Where that leaves a choice it takes the nearest, and does not go back on it.
func (f *finder) match(left, right colouring) []int32 {
	for f.meter.Before(f.limit) {
		var from []int32
		for v := range int32(len(left)) {
			if left[v] != right[v] {
				from = append(from, v)
			}
		}
		to := slices.Clone(from)
		slices.SortStableFunc(from, func(a, b int32) int { return cmp.Compare(left[a], left[b]) })
		slices.SortStableFunc(to, func(a, b int32) int { return cmp.Compare(right[a], right[b]) })
		f.meter.Spend(2*len(left) + 100*len(from))
		open := -1
		for i, v := range from {
			if left[v] != right[to[i]] {
				return nil
			}
			if open < 0 && i+1 < len(from) && left[v] == left[from[i+1]] && int(v) < int(f.facts())+len(f.task.Vars) {
				open = i
			}
		}
		if open >= 0 {
			others := slices.DeleteFunc(to, func(v int32) bool { return right[v] != left[from[open]] })
			left, right = f.single(left, from[open]), f.single(right, f.nearest(from[open], others))
			continue
		}
		image := make([]int32, len(left))
		for v := range image {
			image[v] = int32(v)
		}
		for i, v := range from {
			image[v] = to[i]
		}
		return image
	}
	return nil
}

// nearest returns the one of some vertices that has the most in common with v, two edges away.
func (f *finder) nearest(v int32, others []int32) (nearest int32) {
	beyond := func(v int32, visit func(int32)) {
		for _, a := range f.around(v) {
			f.meter.Spend(2 * len(f.around(a.to)))
			for _, b := range f.around(a.to) {
				visit(b.to)
			}
		}
	}
	near, most := make([]bool, len(f.kinds)), -1
	beyond(v, func(u int32) { near[u] = true })
	for _, other := range others {
		common := 0
		beyond(other, func(u int32) {
			if near[u] {
				common++
			}
		})
		if common > most {
			nearest, most = other, common
		}
	}
	return nearest
}
