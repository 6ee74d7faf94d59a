package tune

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/sim"
)

// sample is what is kept of one run.
type sample struct {
	status            graph.Status
	cost              float64
	took              time.Duration
	attempts, replans int32
	// streaks is the world's.
	streaks []uint8
}

// lab makes the runs of one scenario, on all cores.
type lab struct {
	*sim.Simulator
	actors  map[string]*actor
	benches []*bench
	// work counts the runs and the attempts that were simulated. Unlike time, it is the same on every machine.
	work atomic.Int64
}

// bench is what one goroutine needs to make runs.
type bench struct {
	world *world
	trial sim.Trial
}

func newLab(s Scenario) (*lab, error) {
	s.Config.Sensors, s.Config.Guards = nil, nil
	simulator, err := sim.New(s.Actions, s.Config, s.Goal, s.State)
	if err != nil {
		return nil, err
	}
	model, err := s.Faults.Resolve(s.Actions)
	if err != nil {
		return nil, err
	}
	l := &lab{Simulator: simulator, actors: cast(s.Actions, model)}
	for range runtime.GOMAXPROCS(0) {
		w := newWorld(l.actors)
		l.benches = append(l.benches, &bench{w, sim.Trial{World: w, Attend: approve}})
	}
	return l, nil
}

func approve(run *engine.Run) engine.Input {
	if run.Status == graph.AwaitingApproval {
		return engine.Answer{Decision: graph.Approved}
	}
	return nil
}

// run makes the run with a number, in the series that d stands for.
func (b *bench) run(ctx context.Context, s *sim.Simulator, d dice, number int) (sample, error) {
	d = d.fork(uint64(number))
	b.world.begin(d)
	b.trial.Seed = uint64(d)
	run, err := s.Run(ctx, &b.trial)
	if err != nil {
		return sample{}, err
	}
	return sample{run.Status, run.Cost, run.Now.Sub(run.Began), int32(run.Attempts), int32(run.Replans), b.world.streaks}, nil
}

// batch is how many runs a goroutine takes on at a time.
const batch = 16

// fill makes the runs with the given numbers, and puts each at its place in samples.
func (l *lab) fill(ctx context.Context, s *sim.Simulator, d dice, samples []sample, numbers []int) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var taken atomic.Int64
	var group sync.WaitGroup
	for _, b := range l.benches[:min(len(l.benches), len(numbers)/batch+1)] {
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
					if samples[n], err = b.run(ctx, s, d, n); err != nil {
						stop(err)
						return
					}
					work += 1 + int(samples[n].attempts)
				}
				l.work.Add(int64(work))
			}
		})
	}
	group.Wait()
	return context.Cause(ctx)
}

// series makes the first runs of a series.
func (l *lab) series(ctx context.Context, s *sim.Simulator, d dice, runs int) ([]sample, error) {
	samples, numbers := make([]sample, runs), make([]int, runs)
	for i := range numbers {
		numbers[i] = i
	}
	return samples, l.fill(ctx, s, d, samples, numbers)
}
