package perform_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/perform"
	"github.com/goapher/goapher/qos"
)

func TestAnAttemptIsNotMadeOnceTheRunIsInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	p := performer(t, settings{}, goap.ActionSpec{Execute: returns(nil, errBroken)})
	assert.Equal(t, engine.ExecuteAnswer{Action: "pay", Skipped: true}, execute(ctx, p, pay))
}

func TestAValidatorThatWasInterruptedHasRejectedNothing(t *testing.T) {
	for _, test := range []struct {
		name        string
		interrupted bool
		verdict     error
		rejected    bool
		fault       *qos.Failure
	}{
		{name: "it refuses", verdict: errBroken, rejected: true, fault: &qos.Failure{}},
		{name: "it is interrupted", interrupted: true, verdict: errBroken, fault: &qos.Failure{Unknown: true}},
		{name: "it accepts as it is interrupted", interrupted: true},
	} {
		t.Run(test.name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			answer := execute(ctx, performer(t, settings{}, goap.ActionSpec{
				Execute: returns(goap.State{"id": 1}, nil),
				EffectValidator: func(context.Context, goap.State, goap.State) error {
					if test.interrupted {
						cancel()
					}
					return test.verdict
				},
			}), pay)
			assert.Equal(t, test.rejected, answer.Rejected)
			if test.fault == nil {
				assert.Equal(t, goap.State{"id": 1}, answer.Output)
				assert.Nil(t, answer.Fault)
			} else if assert.NotNil(t, answer.Fault) {
				assert.Equal(t, *test.fault, answer.Fault.Failure)
			}
		})
	}
}

func TestAMissingValueIsRejectedEvenAsTheRunIsInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	answer := execute(ctx, performer(t, settings{}, goap.ActionSpec{
		Effects: goap.Effects{"receipt": goap.Produced()},
		Execute: func(context.Context, goap.State) (goap.State, error) { cancel(); return nil, nil },
	}), pay)
	assert.True(t, answer.Rejected)
}

func TestAValidatorSeesTheStateBeforeAndAfter(t *testing.T) {
	var seen []goap.State
	execute(t.Context(), performer(t, settings{}, goap.ActionSpec{
		Execute: returns(goap.State{"id": 1}, nil),
		EffectValidator: func(_ context.Context, before, after goap.State) error {
			seen = []goap.State{before, after}
			return nil
		},
	}), pay)
	assert.Equal(t, []goap.State{{"order": 7}, {"order": 7, "paid": true, "id": 1}}, seen)
}

func TestWhatReconcileFinds(t *testing.T) {
	receipt := goap.State{"receipt": "r7"}
	for _, test := range []struct {
		name         string
		output       goap.State
		happened     bool
		err, verdict error
		wantHappened bool
		wantOutput   goap.State
		wantFault    string
	}{
		{name: "no"},
		{name: "yes", output: receipt, happened: true, wantHappened: true, wantOutput: receipt},
		{name: "yes, with an error", output: receipt, happened: true, err: errBroken, wantFault: "broken"},
		{name: "yes, but invalid", output: receipt, happened: true, verdict: errBroken, wantHappened: true, wantOutput: receipt, wantFault: "broken"},
		{
			name: "yes, without the value, which is no answer", output: goap.State{"other": 1}, happened: true,
			wantFault: `it happened, but there is no value for "receipt", which the action is declared to produce`,
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			answer := reconcile(t.Context(), performer(t, settings{}, goap.ActionSpec{
				Effects: goap.Effects{"receipt": goap.Produced()},
				Reconcile: func(context.Context, goap.State) (goap.State, bool, error) {
					return test.output, test.happened, test.err
				},
				EffectValidator: func(context.Context, goap.State, goap.State) error { return test.verdict },
			}), pay)
			assert.Equal(t, test.wantHappened, answer.Happened)
			assert.Equal(t, test.wantOutput, answer.Output)
			if test.wantFault == "" {
				assert.Nil(t, answer.Fault)
			} else if assert.NotNil(t, answer.Fault) {
				assert.Equal(t, test.wantFault, answer.Fault.Message)
			}
		})
	}
}

func TestANoIsNotTakenWhileThatAttemptIsStillRunning(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var reconcileErr error
		p := performer(t, settings{Grace: time.Second}, goap.ActionSpec{
			Qos:       qos.ActionQos{Timeout: time.Second},
			Execute:   func(context.Context, goap.State) (goap.State, error) { time.Sleep(time.Hour); return nil, nil },
			Reconcile: func(context.Context, goap.State) (goap.State, bool, error) { return nil, false, reconcileErr },
		})
		second, other := pay, pay
		second.Key, other.Key = "k2", "k3"
		assert.True(t, execute(t.Context(), p, pay).StillRunning)
		assert.True(t, execute(t.Context(), p, second).StillRunning)

		assert.EqualError(t, reconcile(t.Context(), p, pay).Fault.Err, "it has not happened so far, but the attempt is still running")
		assert.Nil(t, reconcile(t.Context(), p, other).Fault)
		reconcileErr = errBroken
		assert.Equal(t, errBroken, reconcile(t.Context(), p, pay).Fault.Err)

		reconcileErr = nil
		time.Sleep(time.Hour)
		assert.Nil(t, reconcile(t.Context(), p, pay).Fault)
	})
}

type leftRunningError bool

func (leftRunningError) Error() string        { return "it left a process behind" }
func (e leftRunningError) StillRunning() bool { return bool(e) }

func TestAnErrorMaySayThatItsAttemptIsStillAtWork(t *testing.T) {
	for _, running := range []bool{true, false} {
		p := performer(t, settings{}, goap.ActionSpec{Execute: returns(nil, fmt.Errorf("pay: %w", leftRunningError(running)))})
		assert.Equal(t, running, execute(t.Context(), p, pay).Lingering)
	}
}

func TestAnAttemptThatIsCutShortMayHaveHappened(t *testing.T) {
	for _, test := range []struct {
		name    string
		run     func(ctx context.Context, interrupt func()) error
		message string
	}{
		{"a late success", func(context.Context, func()) error { time.Sleep(2 * time.Second); return nil }, "timed out after 1s"},
		{"the cause of its context", func(ctx context.Context, _ func()) error {
			<-ctx.Done()
			return fmt.Errorf("post: %w", context.Cause(ctx))
		}, "post: timed out after 1s"},
		{"a wrapped deadline", func(ctx context.Context, _ func()) error {
			<-ctx.Done()
			return fmt.Errorf("post: %w", ctx.Err())
		}, "timed out after 1s: post: context deadline exceeded"},
		{"a refusal after an interrupt", func(_ context.Context, interrupt func()) error {
			interrupt()
			return qos.NotApplied(errBroken)
		}, "broken"},
		{"the end of its goroutine", func(context.Context, func()) error { runtime.Goexit(); return nil }, "the function ended its goroutine"},
	} {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				fault := execute(ctx, performer(t, settings{}, goap.ActionSpec{
					Qos:     qos.ActionQos{Timeout: time.Second},
					Execute: func(ctx context.Context, _ goap.State) (goap.State, error) { return nil, test.run(ctx, cancel) },
				}), pay).Fault
				require.NotNil(t, fault)
				assert.Equal(t, test.message, fault.Message)
				assert.Equal(t, qos.Failure{Unknown: true}, fault.Failure)
			})
		})
	}
}

func TestAPanicInRetryIfLeavesTheOutcomeUnknown(t *testing.T) {
	fault := perform.Fault(qos.ActionQos{RetryIf: func(error) bool { panic("broken") }}, qos.NotApplied(errBroken))
	require.NotNil(t, fault)
	assert.Equal(t, qos.Failure{Unknown: true}, fault.Failure)
}

func TestTheErrorOfAnUndoIsReadAsWarilyAsThatOfItsAction(t *testing.T) {
	for _, unsafe := range []bool{true, false} {
		p := performer(t, settings{}, goap.ActionSpec{
			Qos:        qos.ActionQos{MaxAttempts: 2, Idempotent: !unsafe},
			Compensate: func(context.Context, goap.State) error { return errors.New("curl: (52) Empty reply from server") },
		})
		assert.Equal(t, unsafe, p.Do(t.Context(), engine.Compensate{Call: pay}).(engine.CompensateAnswer).Fault.Unknown)
	}
}

func TestATimeoutAndAnInterruptEachEndTheWaitByThemselves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		deaf := func(context.Context, goap.State) (goap.State, error) { time.Sleep(time.Hour); return nil, nil }
		timed := performer(t, settings{}, goap.ActionSpec{Execute: deaf, Qos: qos.ActionQos{Timeout: time.Second}})
		assert.True(t, execute(context.WithoutCancel(t.Context()), timed, pay).StillRunning)

		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		assert.True(t, execute(ctx, performer(t, settings{}, goap.ActionSpec{Execute: deaf}), pay).StillRunning)
		time.Sleep(time.Hour)
	})
}

// lateTimer is a context whose deadline passes before its timer fires.
type lateTimer struct {
	context.Context
	deadline time.Time
}

func (c lateTimer) Deadline() (time.Time, bool) { return c.deadline, true }

func TestAtTheRunsDeadlineAnErrorIsUnknownAndASuccessCounts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		answer := func(err error) engine.ExecuteAnswer {
			return execute(lateTimer{t.Context(), time.Now()}, performer(t, settings{}, goap.ActionSpec{Execute: returns(nil, err)}), pay)
		}
		assert.Nil(t, answer(nil).Fault)
		fault := answer(qos.NotApplied(errBroken)).Fault
		assert.Equal(t, "broken", fault.Message)
		assert.Equal(t, qos.Failure{Unknown: true}, fault.Failure)
	})
}

func TestAValidatorIsNotAskedAboutAResultThatLacksAValue(t *testing.T) {
	assert.True(t, execute(t.Context(), performer(t, settings{}, goap.ActionSpec{
		Effects: goap.Effects{"receipt": goap.Produced()}, Execute: returns(nil, nil),
		EffectValidator: func(context.Context, goap.State, goap.State) error { return nil },
	}), pay).Rejected)
}

func TestEveryGuardMustLetAStepPass(t *testing.T) {
	says := func(err error) guard { return func(context.Context, string, goap.State) error { return err } }
	p := performer(t, settings{Guards: []guard{says(nil), says(errBroken)}}, goap.ActionSpec{})
	veto := p.Do(t.Context(), engine.Guard{Action: "pay"}).(engine.GuardAnswer).Veto
	require.NotNil(t, veto)
	assert.Equal(t, errBroken, veto.Err)
}
