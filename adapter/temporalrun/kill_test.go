package temporalrun_test

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"

	"github.com/goapher/goapher/adapter/temporalrun"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/testing/temporaltest"
	"github.com/goapher/goapher/qos"
)

// workerVariable turns the test binary into a worker. It holds the address, the queue and the ledger, one on each line.
const workerVariable = "GOAPHER_TEST_WORKER"

// patience is when a run counts as lost.
const patience = 5 * time.Minute

func TestKillingWorkersAtRandomLosesNoRunAndRepeatsNoUnsafeAction(t *testing.T) {
	const workers, lives, runs, atOnce = 3, 8, 300, 100
	impatient := &temporaltest.Server{Settings: []string{`history.defaultWorkflowTaskTimeout="4s"`}}
	defer impatient.Stop()
	s, book := siteOn(t, impatient), ledger(filepath.Join(t.TempDir(), "ledger"))
	settings := strings.Join([]string{impatient.Address(t), s.queue, string(book)}, "\n")
	require.NoError(t, os.WriteFile(string(book), nil, 0o600))

	var kills, lost, doubts atomic.Int64
	killing, stopKilling := context.WithCancel(t.Context())
	var fleet sync.WaitGroup
	for range workers {
		fleet.Go(func() {
			for i := 0; i < lives && killing.Err() == nil; i++ {
				life, kill := context.WithTimeout(killing, time.Second+rand.N(6*time.Second))
				runWorkerProcess(t, life, settings)
				kill()
				kills.Add(1)
			}
			runWorkerProcess(t, killing, settings) // on a slow machine, the last must be left to finish
		})
	}

	results := make([]*graph.Result, runs)
	ctx, giveUp := context.WithTimeout(t.Context(), patience)
	defer giveUp()
	concurrently(atOnce, runs, func(i int) {
		goal := want("ship")
		if i%20 == 0 {
			goal = want("order")
		}
		run, err := s.Invoke(ctx, goal, nil)
		for _, id := range []string{"a", "a", "b"} {
			if run != nil && run.Status == graph.Waiting {
				run, err = s.Signal(ctx, run.ID, graph.Event{Name: "vote", ID: id, Values: goap.State{"last": id}})
			}
		}
		for run != nil && run.Status == graph.InDoubt && ctx.Err() == nil {
			doubts.Add(1)
			run, err = s.Resolve(ctx, run.ID, graph.Resolution{Applied: book.read()[doer(run)+" "+path.Base(run.Action)] > 0})
		}
		assert.NoError(t, err)
		results[i] = run
	})
	killed := kills.Load()
	stopKilling()
	fleet.Wait()
	require.False(t, t.Failed())

	done := book.read()
	for _, run := range results {
		id := doer(run)
		assert.Equal(t, graph.GoalAchieved, run.Status, run.Reason)
		assert.Positive(t, done[id+" reserve"], id)
		assert.Equal(t, 1, done[id+" card"]+done[id+" invoice"], "payments of %s", id)
		assert.Equal(t, 1, done[id+" ship"], "shipments of %s", id)
		if id != run.ID {
			assert.Equal(t, "b", run.State["last"], "the second vote of %s", id)
		}
		for _, attempt := range run.Attempts {
			if attempt.Outcome == event.OutcomeUnknown {
				lost.Add(1)
			}
		}
	}
	t.Logf("%d kills cut off %d attempts, and left %d in doubt", killed, lost.Load(), doubts.Load())
	assert.Positive(t, doubts.Load(), "no kill fell inside an unsafe attempt")
}

// doer returns the id of the run that does an order's work: its child, if it has one.
func doer(run *graph.Result) string { return cmp.Or(run.Attempts[0].Child, run.ID) }

// runWorkerProcess returns once ctx has ended, and the process is killed.
func runWorkerProcess(t *testing.T, ctx context.Context, settings string) {
	cmd := exec.CommandContext(ctx, os.Args[0])
	cmd.Env = append(os.Environ(), workerVariable+"="+settings)
	output, _ := cmd.CombinedOutput()
	assert.Error(t, ctx.Err(), "a worker ended by itself")
	assert.Empty(t, string(output))
}

func workerProcess() error {
	ctx, cancel := context.WithTimeout(context.Background(), patience) // in case the test dies first
	defer cancel()
	settings := strings.Split(os.Getenv(workerVariable), "\n")
	c, err := client.Dial(temporaltest.Options(settings[0]))
	if err != nil {
		return err
	}
	book := ledger(settings[2])
	w, err := temporalrun.NewWorker(append(book.order(), book.orderAsChild()), graph.Config{},
		temporalrun.WorkerOptions{TaskQueue: settings[1], LostAfter: 3 * time.Second})
	if err != nil {
		return err
	}
	return w.Run(ctx, c)
}

// A ledger is a file with a line for each side effect: the run, and the action.
type ledger string

// order returns an idempotent action, a FireOnce one with a backup, and an unsafe one that can be reconciled.
func (l ledger) order() []goap.ActionSpec {
	reserve, card, invoice, ship := step("reserve"), step("card", "reserve"), step("invoice", "reserve"), step("ship", "card")
	unsafe := qos.ActionQos{MaxAttempts: 10, BackoffInitial: time.Millisecond}
	reserve.Qos, card.Qos, invoice.Qos, ship.Qos = qos.Retry, qos.FireOnce, unsafe, unsafe
	invoice.Effects, invoice.Cost = card.Effects, 1
	ship.Reconcile = func(ctx context.Context, _ goap.State) (goap.State, bool, error) {
		return nil, l.read()[lineOf(ctx)] > 0, nil
	}
	actions := []goap.ActionSpec{reserve, card, invoice, ship}
	for i := range actions {
		actions[i].Execute = l.write
	}
	return actions
}

// orderAsChild returns a sub-goal that waits for two events, and then does what [ledger.order] does.
func (l ledger) orderAsChild() goap.ActionSpec {
	actions := append(l.order(), goap.ActionSpec{Name: "vote", Effects: goap.Effects{"votes": goap.Add(1)}, Await: goap.Await{Event: "vote"}})
	actions[0].Preconditions["votes"] = 2
	return graph.WithSubgoal(goap.ActionSpec{Name: "order", Effects: goap.Effects{"order": true}},
		graph.Subgoal{Actions: actions, Goal: want("ship"), Save: map[string]string{"last": "last"}})
}

// write takes its time, so that a kill may come on either side of the effect.
func (l ledger) write(ctx context.Context, _ goap.State) (goap.State, error) {
	time.Sleep(rand.N(200 * time.Millisecond))
	defer time.Sleep(rand.N(200 * time.Millisecond))
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(string(l), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	_, err = fmt.Fprintln(file, lineOf(ctx))
	return nil, err
}

func (l ledger) read() map[string]int {
	text, err := os.ReadFile(string(l))
	if err != nil {
		panic(err)
	}
	counts := map[string]int{}
	for line := range strings.Lines(string(text)) {
		counts[strings.TrimSpace(line)]++
	}
	return counts
}

func lineOf(ctx context.Context) string {
	call := graph.CallFrom(ctx)
	return call.RunID + " " + call.Action
}
