package search

import "github.com/goapher/goapher/internal/plan/search/work"

// rank orders an open list: by f, and then by h, so that of equally promising
// nodes the one nearest the goal comes first.
type rank struct{ f, h int64 }

func (r rank) before(o rank) bool { return r.f < o.f || r.f == o.f && r.h < o.h }

// item is a node in an open list, with a note of the searcher's own.
type item struct{ node, note int32 }

// openList is a heap of buckets, each a stack of the items of one rank. Where
// ranks are few, as with whole costs, it takes constant time; where they are
// many, it is an ordinary heap.
type openList struct {
	meter *work.Meter
	heap  []bucket
	links []link // a bucket's first link only points at its items
	free  int32  // a list of unused links; 0 ends a list

	// recent finds the bucket for a rank. If it has forgotten one, a second
	// bucket of that rank does no harm.
	recent [1 << recentBits]bucket
}

const recentBits = 7

type bucket struct {
	rank
	head int32
}

type link struct {
	item
	next int32
}

func newOpenList(meter *work.Meter) *openList {
	return &openList{meter: meter, links: make([]link, 1, 32)}
}

func (o *openList) empty() bool { return len(o.heap) == 0 }

// least returns the rank of the item that pop would return.
func (o *openList) least() rank { return o.heap[0].rank }

func (o *openList) remembered(r rank) *bucket {
	return &o.recent[(uint64(r.f)*0x9e3779b97f4a7c15+uint64(r.h)*0xd6e8feb86659fd93)>>(64-recentBits)]
}

func (o *openList) push(r rank, it item) {
	b := o.remembered(r)
	if b.head == 0 || b.rank != r {
		*b = bucket{r, o.newLink(link{})}
		o.insert(*b)
	}
	top := o.newLink(link{it, o.links[b.head].next})
	o.links[b.head].next = top
}

func (o *openList) pop() (rank, item) {
	b := o.heap[0]
	top := o.links[b.head].next
	l := o.links[top]
	o.links[b.head].next = l.next
	o.links[top].next, o.free = o.free, top
	if l.next == 0 {
		if r := o.remembered(b.rank); r.head == b.head {
			r.head = 0
		}
		o.links[b.head].next, o.free = o.free, b.head
		o.removeLeast()
	}
	return b.rank, l.item
}

func (o *openList) newLink(l link) int32 {
	i := o.free
	if i == 0 {
		before := cap(o.links)
		o.links = append(o.links, l)
		o.meter.Hold(12 * (cap(o.links) - before))
		return int32(len(o.links) - 1)
	}
	o.free, o.links[i] = o.links[i].next, l
	return i
}

func (o *openList) insert(b bucket) {
	before := cap(o.heap)
	o.heap = append(o.heap, b)
	o.meter.Hold(24 * (cap(o.heap) - before))
	i := len(o.heap) - 1
	for ; i > 0 && b.before(o.heap[(i-1)/2].rank); i = (i - 1) / 2 {
		o.heap[i] = o.heap[(i-1)/2]
	}
	o.heap[i] = b
}

func (o *openList) removeLeast() {
	n := len(o.heap) - 1
	b, i := o.heap[n], 0
	for child := 1; child < n; child = 2*i + 1 {
		if child+1 < n && o.heap[child+1].before(o.heap[child].rank) {
			child++
		}
		if !o.heap[child].before(b.rank) {
			break
		}
		o.heap[i], i = o.heap[child], child
		o.meter.Spend(8)
	}
	o.heap[i] = b
	o.heap = o.heap[:n]
}
