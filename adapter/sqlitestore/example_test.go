package sqlitestore_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/goapher/goapher/adapter/sqlitestore"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

// A run that has an id is carried out once, however often the program is started.
func Example() {
	folder, err := os.MkdirTemp("", "runs")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	for range 2 {
		if err := payOnce(context.Background(), filepath.Join(folder, "runs.db")); err != nil {
			fmt.Println(err)
		}
	}
	// Output:
	// paying
	// goal_achieved
	// goal_achieved
}

func payOnce(ctx context.Context, path string) error {
	actions := []goap.ActionSpec{{
		Name: "pay", Effects: goap.Effects{"paid": true}, Qos: qos.FireOnce,
		Execute: func(context.Context, goap.State) (goap.State, error) { fmt.Println("paying"); return nil, nil },
	}}
	paid := goals.GoalSpec{Conditions: goap.Conditions{"paid": true}}

	store, err := sqlitestore.Open(ctx, path)
	if err != nil {
		return err
	}
	defer store.Close()
	g, err := graph.New(actions, graph.Config{Store: store})
	if err != nil {
		return err
	}
	result, err := g.Invoke(ctx, paid, nil, graph.RunOptions{ID: "order-17"})
	if err != nil {
		return err
	}
	fmt.Println(result.Status)
	return nil
}
