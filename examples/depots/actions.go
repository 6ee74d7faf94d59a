package main

import (
	"context"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

// A line of an order, and a depot, are the items of the lists "lines" and "depots".
type (
	line struct {
		Product  string `json:"id"`
		Quantity int    `json:"quantity"`
	}
	depot struct {
		Name string  `json:"id"`
		Fee  float64 `json:"fee"`
		// Stock is by product. A template reads it as depot.stock.line.
		Stock map[string]int `json:"stock"`
	}
)

// What the actions take from the state, and give to it.
type (
	picking struct {
		Line  line   `json:"line"`
		Depot string `json:"depot"`
	}
	picked struct {
		From string `json:"line.from"`
	}
	destination struct {
		Address string `json:"address"`
	}
	quote struct {
		Service string `json:"service"`
	}
	none = struct{}
)

func actions(w *warehouse) []goap.ActionSpec {
	// One template stands for each line in each depot. The planner chooses among them by stock and fee.
	pick := graph.Typed(goap.ActionSpec{
		Name:          "pick",
		ForEach:       []goap.Variable{{Name: "line", List: "lines"}, {Name: "depot", List: "depots"}},
		Preconditions: goap.Conditions{"depot.stock.line": goap.GteKey("line.quantity")},
		Effects:       goap.Effects{"depot.stock.line": goap.SubtractKey("line.quantity")},
		CostKey:       "depot.fee",
		Qos:           qos.FireOnce,
		Compensate: func(ctx context.Context, s goap.State) error {
			in, err := graph.Read[picking](ctx, s)
			if err == nil {
				w.putBack(in.Depot, in.Line)
			}
			return err
		},
	}, func(_ context.Context, in picking) (picked, error) {
		return picked{From: in.Depot}, w.take(in.Depot, in.Line)
	})

	askCarrier := graph.Typed(goap.ActionSpec{
		Name:    "ask_carrier",
		Effects: goap.Effects{"service": goap.Outcomes("express", "standard", "none")},
		Qos:     qos.Retry,
	}, func(_ context.Context, in destination) (quote, error) {
		return quote{Service: serviceTo(in.Address)}, nil
	})

	ship := func(service, arrives string) goap.ActionSpec {
		return graph.Typed(goap.ActionSpec{
			Name:          "ship_" + service,
			Preconditions: goap.Conditions{"lines.*.from": goap.Present(), "service": service},
			Effects:       goap.Effects{"arrives": arrives},
			Cost:          5,
			Qos:           qos.FireOnce,
		}, func(context.Context, destination) (none, error) { return none{}, nil })
	}
	refund := graph.Typed(goap.ActionSpec{Name: "refund", Effects: goap.Effects{"refunded": true}, Qos: qos.FireOnce},
		func(context.Context, none) (none, error) { return none{}, nil })

	return []goap.ActionSpec{pick, askCarrier, ship("express", "tomorrow"), ship("standard", "this week"), refund}
}
