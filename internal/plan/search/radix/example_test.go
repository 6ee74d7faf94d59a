package radix_test

import (
	"fmt"

	"github.com/goapher/goapher/internal/plan/search/radix"
)

func ExampleHeap() {
	var h radix.Heap
	for item, key := range []int64{70, 5, 1 << 40} {
		h.Push(key, int32(item))
	}
	for !h.Empty() {
		fmt.Println(h.Pop())
	}
	// Output:
	// 5 1
	// 70 0
	// 1099511627776 2
}
