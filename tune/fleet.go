package tune

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"sync"
	"time"

	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/sim"
)

// AtOnce is the [Scenario.ArrivalRate] at which all runs arrive together.
const AtOnce = math.MaxFloat64

const (
	// repeats is how many fleets are simulated for a summary. The runs of one are not independent, but fleets are.
	// There are only leastRepeats where those have made more than repeatWork requests.
	repeats, leastRepeats, repeatWork = 5, 2, 100_000
	// maxFleet bounds the memory, since all the runs of a fleet may be under way at once.
	maxFleet = 100_000
	// maxArrivalYears keeps the clock well within what a [time.Duration] holds.
	maxArrivalYears = 20
)

// checkFleet refuses a fleet that cannot be simulated.
func checkFleet(rate float64, runs int) error {
	switch {
	case !(rate > 0):
		return fmt.Errorf("the arrival rate is %v: it must be a number of runs a second, above 0", rate)
	case runs > maxFleet:
		return fmt.Errorf("a fleet has at most %d runs, not %d", maxFleet, runs)
	case float64(runs)/rate > maxArrivalYears*365*24*3600:
		return fmt.Errorf("at that rate, %d runs take more than %d years to arrive", runs, maxArrivalYears)
	}
	return nil
}

// arrivals draws a Poisson process, which begins with the first run.
func arrivals(d rng, rate float64, runs int) []time.Duration {
	times := make([]time.Duration, runs)
	for i := 1; i < runs; i++ {
		times[i] = times[i-1] + time.Duration(d.exponential(float64(time.Second)/rate))
	}
	return times
}

// fleetSample is what is kept of one fleet.
type fleetSample struct {
	runs []sample
	// took is the time until the last run ended.
	took    time.Duration
	traffic traffic
}

// fleet simulates the one with a number, in the series that d stands for.
func (sm *sampler) fleet(ctx context.Context, d rng, number, runs int) (*fleetSample, error) {
	d = d.split(streamID("fleet") + uint64(number))
	f, providers := &fleetSample{runs: make([]sample, runs)}, make([]provider, len(sm.faulty))
	times, busy := arrivals(d.split(streamID("arrivals")), sm.arrivalRate, runs), make([]*worker, runs)
	var idle []*worker
	return f, sm.RunFleet(ctx, sim.Fleet{
		Arrivals: times, StandIns: sm.standIns,
		Begin: func(n int) *sim.Trial {
			if last := len(idle) - 1; last >= 0 {
				busy[n], idle = idle[last], idle[:last]
			} else {
				busy[n] = sm.newWorker()
			}
			busy[n].begin(d, n)
			busy[n].world.join(d, providers, &f.traffic)
			return &busy[n].trial
		},
		End: func(n int, run *engine.Run) {
			f.runs[n], idle = busy[n].sample(run), append(idle, busy[n])
			f.took = max(f.took, times[n]+f.runs[n].took)
		},
	})
}

// fleets simulates the first of a series: count of them, unless that is too much work.
func (sm *sampler) fleets(ctx context.Context, d rng, count, runs int) ([]*fleetSample, error) {
	all := make([]*fleetSample, count)
	fill := func(from, to int) error {
		return inParallel(ctx, to-from, func(ctx context.Context, i int) (err error) {
			all[from+i], err = sm.fleet(ctx, d, from+i, runs)
			return err
		})
	}
	first, requests := min(count, leastRepeats), 0
	if err := fill(0, first); err != nil {
		return nil, err
	}
	for _, f := range all[:first] {
		requests += f.traffic.requests
	}
	if requests > repeatWork {
		return all[:first], nil
	}
	return all, fill(first, count)
}

// inParallel does n jobs on all cores, until one fails.
func inParallel(ctx context.Context, n int, job func(context.Context, int) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	var group sync.WaitGroup
	for i := 0; i < n && ctx.Err() == nil; i++ {
		cores <- struct{}{}
		group.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					stop(fmt.Errorf("a simulated run panicked: %v", cause))
				}
				<-cores
			}()
			if err := job(ctx, i); err != nil {
				stop(err)
			}
		})
	}
	group.Wait()
	return context.Cause(ctx)
}
