package scheduling

import (
	"cmp"
	"slices"
)

// Timeline starts jobs in the order in which it is given them, each as early as the limits allow.
// No schedule that starts them in that order starts any of them earlier.
type Timeline struct {
	// Now is when the latest job started.
	Now int64
	// Running holds the jobs that end after Now, the soonest first.
	Running []Running
	// Counters are as they will stand when those have ended.
	Counters []Counter
}

// Running is a job that is under way.
type Running struct {
	*Job
	ID  int
	End int64
}

// NewTimeline returns one on which nothing has started.
func (l *Limits) NewTimeline() Timeline { return Timeline{Counters: slices.Clone(l.Counters)} }

// Clone returns a timeline that goes on by itself.
func (t *Timeline) Clone() Timeline {
	return Timeline{t.Now, append(make([]Running, 0, len(t.Running)+1), t.Running...), slices.Clone(t.Counters)}
}

// End returns when all its jobs have ended.
func (t *Timeline) End() int64 {
	if len(t.Running) == 0 {
		return t.Now
	}
	return t.Running[len(t.Running)-1].End
}

// Start moves Now to when the job starts, which is not before ready. It ignores the job's After.
func (t *Timeline) Start(l *Limits, id int, job *Job, ready int64) {
	t.advance(ready)
	for len(t.Running) > 0 && !t.hasRoom(l, job) {
		t.advance(t.Running[0].End)
	}
	for _, load := range job.Loads {
		t.Counters[load.Counter].Level += load.Amount
	}
	if job.Duration > 0 {
		end := t.Now + job.Duration
		at, _ := slices.BinarySearchFunc(t.Running, end+1, func(r Running, end int64) int { return cmp.Compare(r.End, end) })
		t.Running = slices.Insert(t.Running, at, Running{job, id, end})
	}
}

func (t *Timeline) advance(to int64) {
	t.Now = max(t.Now, to)
	for len(t.Running) > 0 && t.Running[0].End <= t.Now {
		t.Running = t.Running[1:]
	}
}

func (t *Timeline) hasRoom(l *Limits, job *Job) bool {
	if !job.Passive && t.fills(l.Places, func(other *Job) bool { return !other.Passive }) {
		return false
	}
	if job.Group != NoGroup && t.fills(l.Groups[job.Group], func(other *Job) bool { return other.Group == job.Group }) {
		return false
	}
	return !slices.ContainsFunc(job.Loads, t.overflows)
}

// fills reports whether that many of the running jobs are of a kind.
func (t *Timeline) fills(limit int, kind func(*Job) bool) bool {
	if len(t.Running) < limit {
		return false
	}
	for _, r := range t.Running {
		if kind(r.Job) {
			limit--
		}
	}
	return limit <= 0
}

// overflows reports whether a load is too much while the running jobs that go the other way have not ended.
func (t *Timeline) overflows(load Load) bool {
	c := t.Counters[load.Counter]
	for _, r := range t.Running {
		for _, other := range r.Loads {
			if other.Counter == load.Counter && other.Amount*load.Amount < 0 {
				c.Level -= other.Amount
			}
		}
	}
	return c.overflows(c.Level, load.Amount)
}

// Dispatch returns the schedule that starts the jobs in an order, in which they must be able to run one at a time.
func (p *Problem) Dispatch(order []int) Schedule {
	s, t := Schedule{Order: order, Starts: make([]int64, len(p.Jobs))}, p.NewTimeline()
	for _, i := range order {
		var ready int64
		for _, j := range p.Jobs[i].After {
			ready = max(ready, s.Starts[j]+p.Jobs[j].Duration)
		}
		t.Start(&p.Limits, i, &p.Jobs[i], ready)
		s.Starts[i] = t.Now
	}
	s.Makespan = t.End()
	return s
}
