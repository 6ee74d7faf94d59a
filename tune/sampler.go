package tune

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/sim"
)

// sample is what is kept of one run. Its cost, attempts and replans include its children's.
type sample struct {
	status            graph.Status
	cost              float64
	took              time.Duration
	attempts, replans int32
	// streaks is the world's.
	streaks []uint8
	// fallback says that it succeeded by one.
	fallback bool
}

// sampler makes the runs of one scenario, on all cores.
type sampler struct {
	*sim.Simulator
	names    *sim.Names
	standIns goap.State
	faulty   faultyActions
	workers  []*worker
	// arrivalRate is the scenario's.
	arrivalRate float64
	// hopeless holds the groups whose breakers may never close.
	hopeless map[string]bool
	// work counts the runs and the attempts that were simulated. Unlike time, it is the same on every machine.
	work atomic.Int64
}

// worker is what one goroutine needs to make runs.
type worker struct {
	world *world
	trial sim.Trial
}

func newSampler(s Scenario) (*sampler, error) {
	s.Config.Sensors, s.Config.Guards = nil, nil
	simulator, err := sim.New(s.Actions, s.Config, s.Goal, s.State)
	if err != nil {
		return nil, err
	}
	model, err := s.Faults.Resolve(s.Actions)
	if err != nil {
		return nil, err
	}
	names := sim.NewNames(s.Actions)
	if err := names.AddStandIns(s.State, s.StandIns); err != nil {
		return nil, fmt.Errorf("stand-ins: %w", err)
	}
	inChild := func(name string) bool { return names.Owner(name) != "" } // its lists are not known yet
	if err := names.Check(slices.DeleteFunc(slices.Sorted(maps.Keys(model)), inChild)...); err != nil {
		return nil, fmt.Errorf("faults: %w", err)
	}
	sm := &sampler{Simulator: simulator, names: names, standIns: s.StandIns, faulty: newFaultyActions(names, s.Faults, model)}
	sm.arrivalRate, sm.hopeless = s.ArrivalRate, sm.hopelessGroups()
	for range runtime.GOMAXPROCS(0) {
		sm.workers = append(sm.workers, sm.newWorker())
	}
	return sm, nil
}

// hopelessGroups returns those with an action whose probes have no fair chance of an answer. A permanent error is an answer,
// and the failures of waits and polls do not count against a breaker.
func (sm *sampler) hopelessGroups() map[string]bool {
	const fair = 0.001
	groups := map[string]bool{}
	for name, a := range sm.faulty {
		action := sm.names.Declared(name)
		fails := a.ErrorRate()-a.PermanentRate > 1-fair || action.Qos.Timeout > 0 && a.LatencyAt(fair) > action.Qos.Timeout
		if fails && makesCalls(*action) && action.Until.For == 0 {
			groups[action.Group] = true
		}
	}
	return groups
}

func (sm *sampler) recovers(group string) bool { return !sm.hopeless[group] }

func (sm *sampler) newWorker() *worker {
	w := &worker{trial: sim.Trial{Approve: approve, StandIns: sm.standIns, Recovers: sm.recovers}}
	w.world = newWorld(&w.trial, sm.faulty)
	w.trial.World, w.trial.Outside = w.world, w.world
	return w
}

// run makes the run with a number, in the series that d stands for.
func (w *worker) run(ctx context.Context, s *sim.Simulator, d rng, number int) (sample, error) {
	w.begin(d, number)
	run, err := s.Run(ctx, &w.trial)
	if err != nil {
		return sample{}, err
	}
	return w.sample(run), nil
}

func (w *worker) begin(d rng, number int) {
	d = d.split(uint64(number))
	w.world.begin(d)
	w.trial.Seed = uint64(d)
}

// sample returns what is kept of the worker's run.
func (w *worker) sample(run *engine.Run) sample {
	fallback := run.Status == graph.GoalAchieved && slices.ContainsFunc(run.Reached, func(m engine.Milestone) bool { return m.Fallback })
	result := sample{status: run.Status, took: run.Now.Sub(run.Began), streaks: w.world.streaks, fallback: fallback}
	for _, m := range w.trial.Family() {
		result.cost += m.Run.Cost
		result.attempts += int32(m.Run.Attempts)
		result.replans += int32(m.Run.Replans)
	}
	return result
}

// batch is how many runs a goroutine takes on at a time.
const batch = 16

// fill makes the runs with the given numbers, and puts each at its place in samples.
func (sm *sampler) fill(ctx context.Context, s *sim.Simulator, d rng, samples []sample, numbers []int) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var taken atomic.Int64
	var group sync.WaitGroup
	for _, w := range sm.workers[:min(len(sm.workers), len(numbers)/batch+1)] {
		group.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					stop(fmt.Errorf("a simulated run panicked: %v", cause))
				}
			}()
			for ctx.Err() == nil {
				first := int(taken.Add(batch)) - batch
				if first >= len(numbers) {
					return
				}
				work := 0
				for _, n := range numbers[first:min(first+batch, len(numbers))] {
					var err error
					if samples[n], err = w.run(ctx, s, d, n); err != nil {
						stop(err)
						return
					}
					work += 1 + int(samples[n].attempts)
				}
				sm.work.Add(int64(work))
			}
		})
	}
	group.Wait()
	return context.Cause(ctx)
}

// series makes the first runs of a series.
func (sm *sampler) series(ctx context.Context, s *sim.Simulator, d rng, runs int) ([]sample, error) {
	samples, numbers := make([]sample, runs), make([]int, runs)
	for i := range numbers {
		numbers[i] = i
	}
	return samples, sm.fill(ctx, s, d, samples, numbers)
}
