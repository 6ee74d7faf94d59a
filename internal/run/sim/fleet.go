package sim

import (
	"container/heap"
	"context"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/host"
)

// A Fleet is many runs on one clock, with one state for each group. They take their inputs in the order of time.
type Fleet struct {
	// Arrivals holds when each run begins after the [Epoch], in order.
	Arrivals []time.Duration
	// StandIns takes the place of each trial's.
	StandIns goap.State
	// Begin returns the trial of a run as it arrives. It must have no Attend, and may be one whose run has ended.
	Begin func(number int) *Trial
	// End is shown a run that has ended or stays suspended.
	End func(number int, run *engine.Run)
}

// patiencePerRun is what each run of a fleet adds to [patience], since all that wait at a breaker keep asking.
const patiencePerRun = 100

// RunFleet simulates a fleet until each of its runs has ended or stays suspended.
func (s *Simulator) RunFleet(ctx context.Context, f Fleet) error {
	shared := &setting{simulator: s, standIns: f.StandIns}
	limits := &groups{patience: patience + patiencePerRun*len(f.Arrivals)}
	var waiting agenda
	for arrived := 0; arrived < len(f.Arrivals) || len(waiting) > 0; {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		var next appointment
		var in engine.Input = engine.Proceed{}
		var err error
		if arrived < len(f.Arrivals) && (len(waiting) == 0 || f.Arrivals[arrived] <= waiting[0].at) {
			next = appointment{f.Arrivals[arrived], arrived, &driver{Trial: f.Begin(arrived), ctx: ctx}}
			next.member = &next.root
			next.begin(shared, limits, Epoch().Add(next.at))
			next.horizon = next.now
			arrived++
		} else {
			next = heap.Pop(&waiting).(appointment)
			limits.now, next.horizon, next.due = &next.now, next.due, time.Time{}
			in, err = next.Await(next.root.wake)
		}
		if err == nil {
			err = host.Drive(s.Rules, next.root.Run, next.driver, in)
		}
		switch {
		case err != nil:
			return err
		case next.due.IsZero():
			f.End(next.number, next.root.Run)
		default:
			next.at = next.due.Sub(Epoch())
			heap.Push(&waiting, next)
		}
	}
	return nil
}

// An appointment is the time of a run's next input.
type appointment struct {
	at     time.Duration
	number int
	*driver
}

// agenda is a heap of appointments. Of those at one time, the run that arrived first comes first.
type agenda []appointment

func (a agenda) Len() int      { return len(a) }
func (a agenda) Swap(i, j int) { a[i], a[j] = a[j], a[i] }
func (a *agenda) Push(x any)   { *a = append(*a, x.(appointment)) }

func (a agenda) Less(i, j int) bool {
	return a[i].at < a[j].at || a[i].at == a[j].at && a[i].number < a[j].number
}

func (a *agenda) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}
