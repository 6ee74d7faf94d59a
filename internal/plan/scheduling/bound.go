package scheduling

import "slices"

// LowerBound returns a makespan that no schedule is below: the longest chain, or the work of the places or of one group.
func (p *Problem) LowerBound() int64 {
	heads, tails := p.chains((*Job).duration)
	places, groups := usage{}, make([]usage, len(p.Groups))
	var bound int64
	for i, job := range p.Jobs {
		bound = max(bound, heads[i]+job.Duration)
		if !job.Passive {
			places.add(heads[i], job.Duration, tails[i])
		}
		if job.Group != NoGroup {
			groups[job.Group].add(heads[i], job.Duration, tails[i])
		}
	}
	bound = max(bound, places.bound(p.Places))
	for g, limit := range p.Groups {
		bound = max(bound, groups[g].bound(limit))
	}
	return RoundUp(bound, Grain(p.Jobs))
}

// usage is what jobs ask of a resource, with the least time before any of them and after any.
type usage struct {
	head, tail int64
	durations  []int64
}

func (u *usage) add(head, duration, tail int64) {
	if duration == 0 {
		return
	}
	if u.durations == nil {
		u.head, u.tail = head, tail
	}
	u.head, u.tail, u.durations = min(u.head, head), min(u.tail, tail), append(u.durations, duration)
}

// bound is for that many units of the resource. One of them has at least its share of the work, and one of the jobs.
func (u *usage) bound(units int) int64 {
	slices.Sort(u.durations)
	var all, shortest int64
	for i, d := range u.durations {
		all += d
		if int64(i) < Share(int64(len(u.durations)), units) {
			shortest = all
		}
	}
	return u.head + max(Share(all, units), shortest) + u.tail
}

// Share returns the least time that some work takes, with that many doing it.
func Share(work int64, among int) int64 {
	if work == 0 {
		return 0
	}
	return (work-1)/int64(among) + 1
}

// Grain returns the greatest time that divides every duration, and so every makespan. It is at least 1.
func Grain(jobs []Job) int64 {
	var grain int64
	for i := range jobs {
		for d := jobs[i].Duration; d != 0; {
			grain, d = d, grain%d
		}
	}
	return max(grain, 1)
}

// RoundUp returns the least multiple of grain that is not below t.
func RoundUp(t, grain int64) int64 { return (t + grain - 1) / grain * grain }
