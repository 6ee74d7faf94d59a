package scheduling

// LowerBound returns a makespan that no schedule is below: the longest chain, or the work of the places or of one group.
func (p *Problem) LowerBound() int64 {
	type usage struct{ head, work, tail int64 }
	heads, tails := p.chains((*Job).duration)
	usages := make([]usage, len(p.Groups)+1)
	use := func(u *usage, job int) {
		if u.work == 0 {
			u.head, u.tail = heads[job], tails[job]
		}
		*u = usage{min(u.head, heads[job]), u.work + p.Jobs[job].Duration, min(u.tail, tails[job])}
	}
	var bound int64
	for i, job := range p.Jobs {
		bound = max(bound, heads[i]+job.Duration)
		if !job.Passive {
			use(&usages[len(p.Groups)], i)
		}
		if job.Group != NoGroup {
			use(&usages[job.Group], i)
		}
	}
	for g, u := range usages {
		limit := p.Places
		if g < len(p.Groups) {
			limit = p.Groups[g]
		}
		if u.work > 0 {
			bound = max(bound, u.head+Share(u.work, limit)+u.tail)
		}
	}
	return RoundUp(bound, Grain(p.Jobs))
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
