package goaptest_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/goaptest"
	"github.com/goapher/goapher/qos"
)

// recorder is a T that keeps the failures.
type recorder struct{ failures []string }

func (*recorder) Helper() {}

func (r *recorder) Errorf(format string, args ...any) {
	r.failures = append(r.failures, fmt.Sprintf(format, args...))
}

func (r *recorder) String() string { return strings.Join(r.failures, "\n") }

func neverCalled(context.Context, goap.State) error { panic("a simulated run has called an action") }

// order reserves, charges through one of two providers, and ships.
func order() goaptest.Scenario {
	return goaptest.Scenario{
		Goal: goals.GoalSpec{Conditions: goap.Conditions{"shipped": true}},
		Actions: []goap.ActionSpec{
			{Name: "reserve", Effects: goap.Effects{"reserved": true}, Cost: 1,
				Qos: qos.ActionQos{MaxAttempts: 3, Idempotent: true}, Compensate: neverCalled},
			{Name: "charge_card", Preconditions: goap.Conditions{"reserved": true}, Effects: goap.Effects{"paid": true}, Cost: 1,
				Qos: qos.FireOnce, Compensate: neverCalled},
			{Name: "charge_wallet", Preconditions: goap.Conditions{"reserved": true}, Effects: goap.Effects{"paid": true}, Cost: 2,
				Qos: qos.FireOnce, Compensate: neverCalled},
			{Name: "ship", Preconditions: goap.Conditions{"paid": true}, Effects: goap.Effects{"shipped": true}, Cost: 1,
				Qos: qos.FireOnce},
		},
	}
}

func failingSensor(err error) func(context.Context, goap.State) (goap.State, error) {
	return func(context.Context, goap.State) (goap.State, error) { return nil, err }
}
