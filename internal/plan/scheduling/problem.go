package scheduling

import (
	"cmp"
	"slices"
)

// Horizon is a time that the durations of a problem must not add up to. Twice it does not overflow.
const Horizon int64 = 1 << 61

// NoGroup is the group of a job that no concurrency limits.
const NoGroup = -1

// Problem is a set of jobs. One at a time and in the order given, they keep every counter within its capacity.
type Problem struct {
	Limits
	Jobs []Job
}

// Limits is what jobs share.
type Limits struct {
	// Places is how many jobs may run at once, and Groups how many of each group. Each is at least 1.
	Places   int
	Groups   []int
	Counters []Counter
}

// Counter starts at Level, and must stay from 0 to Capacity whichever of the running jobs end first.
type Counter struct{ Level, Capacity float64 }

// Job is one thing to be done.
type Job struct {
	Duration int64
	// After lists the earlier jobs that must have ended.
	After []int
	// Group indexes [Limits.Groups], or is [NoGroup].
	Group int
	// Passive says that it takes no place.
	Passive bool
	Loads   []Load
}

// Load is what a job adds to a counter.
type Load struct {
	Counter int
	Amount  float64
}

// Schedule holds the jobs in the order in which they start, and the start of each job.
type Schedule struct {
	Order    []int
	Starts   []int64
	Makespan int64
}

// tolerance is the float error that is allowed for in a counter's level.
func (c Counter) tolerance() float64 { return c.Capacity * 1e-9 }

// overflows reports whether adding amount to level takes it out of range.
func (c Counter) overflows(level, amount float64) bool {
	return amount > 0 && level+amount > c.Capacity+c.tolerance() || amount < 0 && level+amount < -c.tolerance()
}

// span is the job's duration for the heuristics, which need every job to end after it starts.
func (j *Job) span() int64 { return max(j.Duration, 1) }

func (j *Job) duration() int64 { return j.Duration }

// size is the measure that linear algorithms take time in.
func (p *Problem) size() int {
	n := len(p.Jobs)
	for i := range p.Jobs {
		n += len(p.Jobs[i].After) + len(p.Jobs[i].Loads)
	}
	return n
}

// chains returns, for each job, the longest chain of precedences before its start and that after its end.
func (p *Problem) chains(length func(*Job) int64) (heads, tails []int64) {
	heads, tails = make([]int64, len(p.Jobs)), make([]int64, len(p.Jobs))
	for i := range p.Jobs {
		for _, j := range p.Jobs[i].After {
			heads[i] = max(heads[i], heads[j]+length(&p.Jobs[j]))
		}
	}
	for i := len(p.Jobs) - 1; i >= 0; i-- {
		for _, j := range p.Jobs[i].After {
			tails[j] = max(tails[j], tails[i]+length(&p.Jobs[i]))
		}
	}
	return heads, tails
}

// successors is the reverse of the jobs' After.
func (p *Problem) successors() [][]int {
	next := make([][]int, len(p.Jobs))
	for i := range p.Jobs {
		for _, j := range p.Jobs[i].After {
			next[j] = append(next[j], i)
		}
	}
	return next
}

// onMachine reports whether a job's group runs one job at a time.
func (p *Problem) onMachine(job int) bool {
	group := p.Jobs[job].Group
	return group != NoGroup && p.Groups[group] == 1
}

// allows reports whether the jobs can run one at a time in an order.
func (p *Problem) allows(order []int) bool {
	done, counters := make([]bool, len(p.Jobs)), slices.Clone(p.Counters)
	for _, i := range order {
		if slices.ContainsFunc(p.Jobs[i].After, func(j int) bool { return !done[j] }) {
			return false
		}
		for _, load := range p.Jobs[i].Loads {
			c := &counters[load.Counter]
			if c.overflows(c.Level, load.Amount) {
				return false
			}
			c.Level += load.Amount
		}
		done[i] = true
	}
	return true
}

// orderBy returns the jobs by ascending keys, and otherwise as they are given.
func orderBy(keys []int64) []int {
	order := make([]int, len(keys))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), a-b) })
	return order
}
