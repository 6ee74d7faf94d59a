package temporalrun_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"

	"github.com/goapher/goapher/adapter/temporalrun"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

var (
	actions = []goap.ActionSpec{{
		Name: "charge", Effects: goap.Effects{"paid": true}, Qos: qos.FireOnce,
		Execute: func(context.Context, goap.State) (goap.State, error) { return nil, nil },
	}}
	paid = goals.GoalSpec{Conditions: goap.Conditions{"paid": true}}
)

// serveOrders runs on each worker machine.
func serveOrders(ctx context.Context, c client.Client) error {
	w, err := temporalrun.NewWorker(actions, graph.Config{}, temporalrun.WorkerOptions{TaskQueue: "orders"})
	if err != nil {
		return err
	}
	return w.Run(ctx, c)
}

// placeOrder runs wherever an order comes in.
func placeOrder(ctx context.Context, c client.Client) (*graph.Result, error) {
	orders := temporalrun.NewClient(c, temporalrun.ClientOptions{TaskQueue: "orders"})
	return orders.Invoke(ctx, paid, nil, graph.RunOptions{ID: "order-17"})
}

// The example needs a server, so a test runs its two functions.
func Example() {
	c, err := client.Dial(client.Options{HostPort: "temporal.example.com:7233"})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer c.Close()
	ctx, stop := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- serveOrders(ctx, c) }()

	result, err := placeOrder(ctx, c)
	stop()
	if err := errors.Join(err, <-served); err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(result.Status)
}

func ExampleNewWorker() {
	_, err := temporalrun.NewWorker(actions, graph.Config{}, temporalrun.WorkerOptions{TaskQueue: "orders", Serve: []string{"gpu"}})
	fmt.Println(err)
	// Output: cannot serve the queue "gpu": it is not "orders", and no action names it
}

func TestTheExampleRuns(t *testing.T) {
	t.Parallel()
	c := server.Client(t)
	ctx, stop := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- serveOrders(ctx, c) }()

	_, err := placeOrder(ctx, c)
	stop()
	require.NoError(t, errors.Join(err, <-served))
}
