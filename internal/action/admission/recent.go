package admission

import "time"

// RecentFor is how far back recent calls go.
const RecentFor = 10 * time.Second

// recent holds the counts of each recent second that has had a call, the earliest first.
type recent []second

type second struct {
	Unix int64 `json:"unix"`
	Counts
}

func (r *recent) expire(now time.Time) {
	for len(*r) > 0 && (*r)[0].Unix <= now.Unix()-int64(RecentFor/time.Second) {
		*r = (*r)[1:]
	}
}

func (r *recent) add(now time.Time, c Counts) {
	if len(*r) == 0 || (*r)[len(*r)-1].Unix < now.Unix() {
		*r = append(*r, second{Unix: now.Unix()})
	}
	(*r)[len(*r)-1].add(c)
}

func (r *recent) sum() (sum Counts) {
	for _, s := range *r {
		sum.add(s.Counts)
	}
	sum.Calls, sum.Retries = max(sum.Calls, 0), max(sum.Retries, 0) // a call can be taken back after its second has gone
	return sum
}

// allowsRetry always allows one in a second, or the last retries would wait for first attempts that never come.
func (r *recent) allowsRetry(budget float64, now time.Time) bool {
	if budget == 0 || len(*r) == 0 {
		return true
	}
	sum, last := r.sum(), (*r)[len(*r)-1]
	return float64(sum.Retries+1) <= budget*float64(sum.Calls+1) || last.Unix < now.Unix() || last.Retries <= 0
}
