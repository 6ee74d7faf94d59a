package admission

import (
	"slices"
	"time"
)

// A window is a sliding log of the calls that count toward the rate. It has a bucket for each hundredth of its length at
// most, in which calls count as made at the time of the latest.
type window struct {
	Buckets []bucket `json:"buckets,omitempty"` // the earliest first
	Calls   int      `json:"calls,omitempty"`
}

type bucket struct {
	At    time.Time `json:"at"`
	Calls int       `json:"calls"`
}

func (w *window) expire(before time.Time) {
	for len(w.Buckets) > 0 && !w.Buckets[0].At.After(before) {
		w.Calls, w.Buckets = w.Calls-w.Buckets[0].Calls, w.Buckets[1:]
	}
}

// from returns the index of the first bucket that is not before a time. Most times are among the latest.
func (w *window) from(at time.Time) int {
	i := len(w.Buckets)
	for i > 0 && !w.Buckets[i-1].At.Before(at) {
		i--
	}
	return i
}

func (w *window) add(settings *Settings, at time.Time) {
	if settings.Calls == 0 {
		return
	}
	grain := max(int64(settings.Per/100), 1)
	near := func(i int) bool {
		return i >= 0 && i < len(w.Buckets) && w.Buckets[i].At.UnixNano()/grain == at.UnixNano()/grain
	}
	i := w.from(at)
	switch {
	case near(i):
	case near(i - 1):
		i--
		w.Buckets[i].At = at
	default:
		w.Buckets = slices.Insert(w.Buckets, i, bucket{At: at})
	}
	w.Buckets[i].Calls++
	w.Calls++
}

// remove takes out a call that was added at a time, unless it has expired.
func (w *window) remove(at time.Time, settings *Settings) {
	i := w.from(at)
	if i == len(w.Buckets) || w.Buckets[i].At.Sub(at) > settings.Per/100 {
		return
	}
	w.Calls--
	if w.Buckets[i].Calls--; w.Buckets[i].Calls == 0 {
		w.Buckets = slices.Delete(w.Buckets, i, i+1)
	}
}

// opens returns when there will be room for one call after so many others, which must be fewer than the rate allows.
// It is the zero time if there is room now.
func (w *window) opens(settings *Settings, others int) time.Time {
	excess := w.Calls + others + 1 - settings.Calls
	for _, b := range w.Buckets {
		if excess <= 0 {
			break
		}
		if excess -= b.Calls; excess <= 0 {
			return b.At.Add(settings.Per)
		}
	}
	return time.Time{}
}
