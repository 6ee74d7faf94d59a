package main

import (
	"context"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

// patience stands for the hours or days that a real order would wait.
const patience = 2 * time.Second

func actions(p *partners) []goap.ActionSpec {
	nothing := func(context.Context, goap.State) (goap.State, error) { return nil, nil }
	return []goap.ActionSpec{
		{
			Name: "invoice", Effects: goap.Effects{"invoiced": true}, Cost: 1, Qos: qos.AtMostOnce,
			Execute: func(ctx context.Context, _ goap.State) (goap.State, error) {
				return nil, p.invoice(graph.CallFrom(ctx).RunID) // the provider sends this reference back
			},
		},
		{
			Name: "payment", Preconditions: goap.Conditions{"invoiced": true}, Effects: goap.Effects{"receipt": goap.Produced()}, Cost: 1,
			Await:      goap.Await{Event: "paid", Timeout: patience},
			Compensate: func(ctx context.Context, _ goap.State) error { return p.refund(graph.CallFrom(ctx).RunID) },
		},
		{
			Name: "release", Preconditions: goap.Conditions{"receipt": goap.Present(), "usd": goap.Lte(500)},
			Effects: goap.Effects{"released": true}, Cost: 1, Execute: nothing,
		},
		{
			Name: "review", Preconditions: goap.Conditions{"receipt": goap.Present(), "usd": goap.Gt(500)},
			Effects: goap.Effects{"released": true}, Cost: 1, Execute: nothing,
			Approval: goap.Approval{Timeout: patience},
		},
		{
			Name: "carrier", Preconditions: goap.Conditions{"released": true}, Effects: goap.Effects{"shipped": true}, Cost: 1,
			Until: goap.Polling{Every: patience / 20, For: patience},
			Execute: func(ctx context.Context, _ goap.State) (goap.State, error) {
				return nil, p.collected(graph.CallFrom(ctx).RunID)
			},
		},
		{Name: "courier", Preconditions: goap.Conditions{"released": true}, Effects: goap.Effects{"shipped": true}, Cost: 9, Execute: nothing},
		{Name: "apologise", Effects: goap.Effects{"closed": true}, Cost: 1, Execute: nothing},
	}
}
