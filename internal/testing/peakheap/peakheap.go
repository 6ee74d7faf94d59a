package peakheap

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

// Loop is the loop of a benchmark. It reports, as peak-B, the most that a garbage collection during the work found in use,
// beyond what was in use before.
func Loop(b *testing.B, work func()) {
	runtime.GC()
	before := live()
	stop, peak := make(chan struct{}), make(chan uint64, 1)
	go func() {
		for most := before; ; most = max(most, live()) {
			select {
			case <-stop:
				peak <- most
				return
			case <-time.After(time.Millisecond):
			}
		}
	}()
	defer func() {
		close(stop)
		b.ReportMetric(float64(<-peak-before), "peak-B")
	}()
	b.ReportAllocs()
	for b.Loop() {
		work()
	}
}

func live() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
