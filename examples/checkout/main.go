// Checkout takes four orders at once. Each waits for the payment's webhook, needs a manager above $500, and polls the
// carrier. The first goes well. For the others the carrier, the manager or the payment never answers, and the planner
// finds what else can be done.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"net/http/httptest"
	"sync"
	"time"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

type order struct {
	id  string
	usd int
}

func run(ctx context.Context) (err error) {
	p := &partners{polls: map[string]int{}, refunded: map[string]bool{}}
	g, err := graph.New(actions(p), graph.Config{Store: graph.NewMemoryStore()}) // a real shop has a sqlitestore
	if err != nil {
		return err
	}
	worker, err := graph.NewWorker(g, graph.WorkerOptions{})
	if err != nil {
		return err
	}
	shop := httptest.NewServer(webhook(worker))
	defer shop.Close()
	p.webhookURL = shop.URL

	ctx, stop := context.WithCancel(ctx)
	stopped := make(chan error)
	go func() { stopped <- worker.Run(ctx) }()
	defer func() { stop(); err = errors.Join(err, <-stopped) }()

	orders := []order{{"smooth", 40}, {"uncollected", 900}, {"unreviewed", 900}, {"unpaid", 40}}
	results, errs := make([]*graph.Result, len(orders)), make([]error, len(orders))
	var taking sync.WaitGroup
	for i, o := range orders {
		taking.Go(func() { results[i], errs[i] = take(ctx, worker, o) })
	}
	taking.Wait()
	if err := errors.Join(errs...); err != nil {
		return err
	}
	for _, r := range results {
		fmt.Printf("%s: %s; refunded: %v\n", r.ID, r.Reached[0].Goal, p.wasRefunded(r.ID))
		for _, a := range r.Attempts {
			fmt.Printf("  %s: %s\n", a.Action, cmp.Or(a.Error, string(a.Outcome)))
		}
	}
	return nil
}

// take starts an order under its own id, and follows it to its end. It plays the manager too.
func take(ctx context.Context, worker *graph.Worker, o order) (*graph.Result, error) {
	goal := goals.FirstOf(
		goals.GoalSpec{Name: "shipped", Conditions: goap.Conditions{"shipped": true}},
		goals.GoalSpec{Name: "closed", Conditions: goap.Conditions{"closed": true}},
	)
	if _, err := worker.Start(ctx, goal, goap.State{"usd": o.usd}, graph.RunOptions{ID: o.id}); err != nil {
		return nil, err
	}
	for {
		result, err := worker.Wait(ctx, o.id)
		switch {
		case result == nil || result.Status != graph.AwaitingApproval:
			return result, err
		case o.id == "unreviewed":
			time.Sleep(patience / 20) // the manager is away
		default:
			if err := worker.Answer(ctx, o.id, graph.Answer{Question: result.Question, Decision: graph.Approved}); err != nil {
				return nil, err
			}
		}
	}
}
