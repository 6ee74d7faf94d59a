package temporalrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/run/host"
	"github.com/goapher/goapher/internal/run/perform"
)

// DefaultTaskQueue is the default of [WorkerOptions.TaskQueue] and [ClientOptions.TaskQueue].
const DefaultTaskQueue = "goapher"

// WorkerOptions holds the settings of a [Worker]. The zero value works.
type WorkerOptions struct {
	// TaskQueue is where the runs of these actions go. Give each set of actions its own.
	TaskQueue string
	// Serve lists the queues to take work from: TaskQueue, and those that actions name. Empty means TaskQueue alone.
	Serve []string
	// Concurrency is how many calls may be under way at once, for each queue. Zero means 100.
	Concurrency int
	// LostAfter is how long a worker may be silent before its attempts have an unknown outcome. Zero means 15 s, and the
	// least is 1 s.
	LostAfter time.Duration
	// Drain is how long a worker that is stopping lets its attempts go on, before it cuts them short. Zero means 20 s.
	Drain time.Duration
}

// Worker serves one set of actions.
type Worker struct {
	opts      WorkerOptions
	cfg       graph.Config
	performer *perform.Performer
	listeners host.Listeners
	// groups is set where the actions have groups that Temporal keeps.
	groups *groupStore
	// maxState and historyBytes are limits on a run.
	maxState, historyBytes int
}

// NewWorker checks and compiles the actions, as graph.New does. The configuration must have no Store, since Temporal
// keeps the runs, and no ManualRollback, which is one of the [ClientOptions]. Without a GroupStore, each of its Groups is a
// workflow that all the namespace's workers share.
//
// Listeners are told an entry by the worker that made it, just before it is stored. They must return within seconds,
// and after a crash they may have been told entries that were then made again.
func NewWorker(actions []goap.ActionSpec, cfg graph.Config, opts WorkerOptions) (*Worker, error) {
	opts.TaskQueue, opts.Concurrency = cmp.Or(opts.TaskQueue, DefaultTaskQueue), cmp.Or(opts.Concurrency, 100)
	opts.LostAfter, opts.Drain = cmp.Or(opts.LostAfter, 15*time.Second), cmp.Or(opts.Drain, 20*time.Second)
	opts.Serve = slices.Compact(slices.Sorted(slices.Values(opts.Serve)))
	if len(opts.Serve) == 0 {
		opts.Serve = []string{opts.TaskQueue}
	}
	stored := cfg
	stored.Store = graph.NewMemoryStore()
	_, err := graph.New(actions, stored)
	if err := errors.Join(err, opts.validate(actions, cfg)); err != nil {
		return nil, err
	}
	planner, err := goap.NewPlanner(actions)
	if err != nil {
		return nil, err
	}

	w := &Worker{opts: opts, cfg: cfg, maxState: maxState(cfg.Parallel), historyBytes: maxHistoryBytes}
	w.listeners = host.NewListeners(cfg.Listeners, cfg.Logger)
	if all, _ := perform.AllGroups(actions, cfg.Groups); len(all) > 0 && cfg.GroupStore == nil {
		w.groups = &groupStore{}
		cfg.GroupStore = w.groups
	}
	w.performer = perform.New(planner, actions, perform.Settings[graph.Sensor, graph.Guard]{
		Policy: cfg.Policy, Sensors: cfg.Sensors, Guards: cfg.Guards, Recoverer: cfg.Recoverer, Planning: cfg.Planning,
		Handler: perform.HandlerOf(cfg.OnNoPlan), PauseOnNoPlan: cfg.PauseOnNoPlan,
		Parallel: cfg.Parallel, Grace: cfg.Grace, Stored: true, MaxState: w.maxState, Groups: cfg.Groups, GroupStore: cfg.GroupStore,
	})
	return w, nil
}

func (opts WorkerOptions) validate(actions []goap.ActionSpec, cfg graph.Config) error {
	var errs []error
	refuse := func(format string, args ...any) { errs = append(errs, fmt.Errorf(format, args...)) }

	if cfg.Store != nil {
		refuse("Config.Store is set, but Temporal keeps a worker's runs")
	}
	if cfg.ManualRollback {
		refuse("Config.ManualRollback is set, but on Temporal it is chosen by the client that begins a run")
	}
	if opts.Concurrency < 0 {
		refuse("the concurrency is %d: it cannot be negative", opts.Concurrency)
	}
	if opts.LostAfter < time.Second {
		refuse("a worker counts as lost after %v: the least is 1s", opts.LostAfter)
	}
	if opts.Drain < 0 {
		refuse("the time to drain is %v: it cannot be negative", opts.Drain)
	}
	for _, queue := range opts.Serve {
		if queue != opts.TaskQueue && (queue == "" || !namesQueue(actions, queue)) {
			refuse("cannot serve the queue %q: it is not %q, and no action names it", queue, opts.TaskQueue)
		}
	}
	return errors.Join(errs...)
}

func namesQueue(actions []goap.ActionSpec, queue string) bool {
	return slices.ContainsFunc(actions, func(a goap.ActionSpec) bool {
		return a.TaskQueue == queue || a.Subgoal != nil && namesQueue(a.Subgoal.Actions(), queue)
	})
}

// Run serves until ctx ends, and then waits for the calls that are under way. It returns nil unless the worker could
// not start or the server turned it away.
func (w *Worker) Run(ctx context.Context, c client.Client) error {
	fatal := make(chan error, len(w.opts.Serve)+1)
	onFatal := func(queue string) func(error) {
		return func(err error) {
			select {
			case fatal <- fmt.Errorf("serve the queue %q: %w", queue, err):
			default:
			}
		}
	}
	if w.groups != nil { // it stops last, since the calls under way report to it
		w.groups.connect(c)
		poller := groupPoller(c, onFatal(groupQueue))
		if err := poller.Start(); err != nil {
			return fmt.Errorf("serve the queue %q: %w", groupQueue, err)
		}
		defer poller.Stop()
	}
	if err := w.performer.DeclareGroups(ctx); err != nil && ctx.Err() == nil {
		return err
	}

	var started []worker.Worker
	defer func() {
		var stopping sync.WaitGroup
		for _, poller := range started {
			stopping.Go(poller.Stop)
		}
		stopping.Wait()
	}()
	for _, queue := range w.opts.Serve {
		poller := w.poller(c, queue, onFatal(queue))
		if err := poller.Start(); err != nil {
			return fmt.Errorf("serve the queue %q: %w", queue, err)
		}
		started = append(started, poller)
	}
	select {
	case <-ctx.Done():
		return nil
	case err := <-fatal:
		return err
	}
}

func (w *Worker) poller(c client.Client, queue string, onFatal func(error)) worker.Worker {
	const reporting = 5 * time.Second
	poller := worker.New(c, queueName(w.opts.TaskQueue, queue), worker.Options{
		DisableWorkflowWorker:              queue != w.opts.TaskQueue,
		MaxConcurrentActivityExecutionSize: w.opts.Concurrency,
		WorkerStopTimeout:                  w.opts.Drain + cmp.Or(w.cfg.Grace, perform.DefaultGrace) + reporting,
		DeadlockDetectionTimeout:           8 * time.Second, // for packing a journal; a workflow task has 10 s
		OnFatalError:                       onFatal,
	})
	if queue == w.opts.TaskQueue {
		poller.RegisterWorkflowWithOptions(w.drive, workflow.RegisterOptions{Name: workflowType})
		poller.RegisterWorkflowWithOptions(w.driveChild, workflow.RegisterOptions{Name: childType})
	}
	w.registerActivities(poller)
	return poller
}

// queueName is Temporal's name for the queue that an action names. Two sets of actions that both name "gpu" must not
// be given each other's work.
func queueName(main, named string) string {
	if named == "" || named == main {
		return main
	}
	return main + "/" + named
}
