package pgstore_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"os"
	"time"

	"github.com/goapher/goapher/adapter/pgstore"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

// replicaVariable holds the replicaConfig with which the test binary runs as a replica.
const replicaVariable = "PGSTORE_TEST_REPLICA"

type replicaConfig struct {
	Name, URL, Schema, Ledger string
	Lease                     time.Duration
}

// The requests that a replica takes. The ledger has its replies under these names.
const (
	startRequest  = "start"
	signalRequest = "signal"
	answerRequest = "answer"
	// readyRequest is acknowledged unasked, once the store is open.
	readyRequest = "ready"
)

type request struct {
	Kind, Order string
	Hold        string
	Answer      graph.Answer
}

// runReplica drives orders, and takes requests from its standard input. When that ends, it drains and returns.
func runReplica(settings string) {
	var cfg replicaConfig
	must(json.Unmarshal([]byte(settings), &cfg))
	book := ledger{cfg.Ledger, cfg.Name}

	ctx, stop := context.WithCancel(context.Background())
	store, err := pgstore.Open(ctx, cfg.URL, pgstore.Options{Schema: cfg.Schema, Lease: cfg.Lease})
	must(err)
	g, err := graph.New(orderActions(book), graph.Config{Store: store})
	must(err)
	worker, err := graph.NewWorker(g, graph.WorkerOptions{Name: "order"})
	must(err)
	book.add("-", readyRequest, acknowledged)

	go func() {
		defer stop()
		for requests := json.NewDecoder(os.Stdin); requests.More(); {
			var r request
			must(requests.Decode(&r))
			go func() {
				reply := acknowledged
				if err := r.serve(ctx, worker); err != nil {
					slog.Warn("a request was refused", "request", r.Kind, "order", r.Order, "error", err)
					reply = refused
				}
				book.add(r.Order, r.Kind, reply)
			}()
		}
	}()
	must(worker.Run(ctx))
	must(store.Close())
}

func (r request) serve(ctx context.Context, worker *graph.Worker) error {
	switch r.Kind {
	case startRequest:
		state := goap.State{"order": r.Order, "hold": r.Hold}
		_, err := worker.Start(ctx, goals.GoalSpec{Conditions: reached(ship)}, state, graph.RunOptions{ID: r.Order})
		return err
	case signalRequest:
		return worker.Signal(ctx, r.Order, graph.Event{Name: confirm, ID: r.Order, Values: goap.State{"code": r.Order}})
	default:
		return worker.Answer(ctx, r.Order, r.Answer)
	}
}
