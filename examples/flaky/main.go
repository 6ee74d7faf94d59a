// Flaky runs one action that times out twice and then succeeds, under three kinds of QoS. Each reaches the goal in three
// calls. What differs is who deals with the failures: the executor, by retrying, or the planner, by replanning.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/policy"
	"github.com/goapher/goapher/qos"
)

func main() {
	if err := compare(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func compare(ctx context.Context) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "QOS\tSTATUS\tCALLS\tREPLANS\tWHAT HAPPENED")
	for _, c := range []struct {
		name string
		qos  qos.ActionQos
	}{
		{"none", qos.ActionQos{}},
		{"3 attempts, idempotent", qos.ActionQos{MaxAttempts: 3, Idempotent: true, BackoffInitial: time.Millisecond}},
		{"2 attempts, idempotent", qos.ActionQos{MaxAttempts: 2, Idempotent: true, BackoffInitial: time.Millisecond}},
	} {
		var story story
		res, err := run(ctx, c.qos, story.listen)
		if err != nil {
			return err
		}
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%s\n", c.name, res.Status, len(res.Attempts), res.Replans, strings.Join(story, " "))
	}
	return table.Flush()
}

func run(ctx context.Context, q qos.ActionQos, listener graph.Listener) (*graph.Result, error) {
	flaky := goap.ActionSpec{
		Name:    "flaky",
		Effects: goap.Effects{"done": true},
		Qos:     q,
		Execute: func(ctx context.Context, _ goap.State) (goap.State, error) {
			if graph.CallFrom(ctx).Attempt <= 2 {
				return nil, context.DeadlineExceeded
			}
			return nil, nil
		},
	}
	g, err := graph.New([]goap.ActionSpec{flaky}, graph.Config{
		Policy:    policy.MaxActions(20),
		Listeners: []graph.Listener{listener},
	})
	if err != nil {
		return nil, err
	}
	return g.Invoke(ctx, goals.GoalSpec{Conditions: goap.Conditions{"done": true}}, goap.State{})
}

// A story is a run in a few words.
type story []string

func (s *story) listen(_ context.Context, entry event.Entry) {
	switch e := entry.Event.(type) {
	case event.Planned:
		*s = append(*s, "plan")
	case event.AttemptFinished:
		if e.Outcome == event.OutcomeSucceeded {
			*s = append(*s, "ok")
		} else {
			*s = append(*s, "timeout")
		}
	}
}
