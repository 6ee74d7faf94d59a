package pgstore_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/goapher/goapher/adapter/pgstore"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

// Each replica of a service runs this. An order's row and its run are stored together, and any replica carries it out.
func Example() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := serveOrders(ctx); err != nil {
		log.Print(err)
	}
}

func serveOrders(ctx context.Context) error {
	actions := []goap.ActionSpec{{
		Name: "pay", Effects: goap.Effects{"paid": true}, Qos: qos.FireOnce,
		Execute: func(_ context.Context, s goap.State) (goap.State, error) {
			fmt.Println("paying", s["order"])
			return nil, nil
		},
	}}
	paid := goals.GoalSpec{Conditions: goap.Conditions{"paid": true}}
	pool, err := pgxpool.New(ctx, os.Getenv("DATABASE_URL"))
	if err != nil {
		return err
	}
	defer pool.Close()

	store, err := pgstore.New(ctx, pool, pgstore.Options{Schema: "order_runs"})
	if err != nil {
		return err
	}
	defer store.Close()
	g, err := graph.New(actions, graph.Config{Store: store})
	if err != nil {
		return err
	}
	worker, err := graph.NewWorker(g, graph.WorkerOptions{Name: "orders"})
	if err != nil {
		return err
	}

	err = pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "INSERT INTO orders (id) VALUES ($1)", 17); err != nil {
			return err
		}
		_, err := worker.StartIn(ctx, store.Tx(tx), paid, goap.State{"order": 17}, graph.RunOptions{ID: "order-17"})
		return err
	})
	if err != nil {
		return err
	}
	return worker.Run(ctx)
}
