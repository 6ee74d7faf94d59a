// Package radix is a priority queue for Dijkstra-like explorations, in which no
// key is pushed that is below the last one popped.
package radix

import "math/bits"

type entry struct {
	key  int64
	item int32
}

// Heap is a radix heap. Push takes constant time, and Pop amortised time
// logarithmic in the range of the keys. The zero value is empty.
type Heap struct {
	last    int64
	filled  uint64 // bit i is set if buckets[i] has entries
	buckets [64][]entry
}

// Reset empties the heap and lets keys start from zero again.
func (h *Heap) Reset() {
	for ; h.filled != 0; h.filled &= h.filled - 1 {
		i := bits.TrailingZeros64(h.filled)
		h.buckets[i] = h.buckets[i][:0]
	}
	h.last = 0
}

// Empty reports whether there is nothing to pop.
func (h *Heap) Empty() bool { return h.filled == 0 }

// Push adds an item. Its key must not be negative, nor below the last one popped.
func (h *Heap) Push(key int64, item int32) {
	i := bits.Len64(uint64(key^h.last)) & 63
	h.buckets[i] = append(h.buckets[i], entry{key, item})
	h.filled |= 1 << i
}

// Pop removes and returns an item with the least key.
func (h *Heap) Pop() (key int64, item int32) {
	if h.filled&1 == 0 {
		i := bits.TrailingZeros64(h.filled) & 63
		bucket := h.buckets[i]
		h.buckets[i] = bucket[:0]
		h.filled &^= 1 << i
		h.last = bucket[0].key
		if len(bucket) == 1 {
			return h.last, bucket[0].item
		}
		for _, e := range bucket[1:] {
			h.last = min(h.last, e.key)
		}
		for _, e := range bucket {
			h.Push(e.key, e.item)
		}
	}
	n := len(h.buckets[0]) - 1
	item = h.buckets[0][n].item
	h.buckets[0] = h.buckets[0][:n]
	if n == 0 {
		h.filled &^= 1
	}
	return h.last, item
}
