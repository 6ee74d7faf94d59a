// Depots takes three orders, and picks each line from the cheapest depot that has enough of it. An order should arrive
// tomorrow, or else this week, or else be refunded. The second goes where the carrier has no express service. The third
// has a line that cannot be picked, so the rest goes back on the shelf.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	w := newWarehouse()
	g, err := graph.New(actions(w), graph.Config{Listeners: []graph.Listener{tell}})
	if err != nil {
		return err
	}
	goal := goals.FirstOf(
		goals.GoalSpec{Conditions: goap.Conditions{"arrives": "tomorrow"}},
		goals.GoalSpec{Conditions: goap.Conditions{"arrives": "this week"}},
		goals.GoalSpec{Conditions: goap.Conditions{"refunded": true}},
	)
	for _, order := range []struct {
		address string
		lines   []line
	}{
		{"the city", []line{{"mug", 4}, {"pot", 2}}},
		{"an island", []line{{"mug", 4}, {"pot", 1}}},
		{"the city", []line{{"mug", 2}, {"vase", 1}}},
	} {
		fmt.Println(order.lines, "to", order.address)
		result, err := g.Invoke(ctx, goal, goap.State{"address": order.address, "lines": order.lines, "depots": w.depots()})
		if err != nil {
			return err
		}
		fmt.Printf("  reached %s; replans: %d; %s\n", result.Reached[0].Goal, result.Replans, w)
	}
	return nil
}

func tell(_ context.Context, entry event.Entry) {
	switch e := entry.Event.(type) {
	case event.AttemptFinished:
		fmt.Printf("  %s: %s\n", e.Action, e.Outcome)
	case event.Branched:
		fmt.Printf("  %s\n", e)
	case event.UndoFinished:
		fmt.Printf("  %s: undone\n", e.Action)
	}
}
