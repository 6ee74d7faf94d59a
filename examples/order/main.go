// Order takes three orders against a shop that it starts on a local port. The first has a card that one provider
// declines. The second times out after its charge went through. The third cannot be shipped, and is rolled back.
package main

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/goapher/goapher/adapter/sqlitestore"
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
	shop := newShop()
	service := httptest.NewServer(shop)
	defer service.Close()

	folder, err := os.MkdirTemp("", "order")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	store, err := sqlitestore.Open(ctx, filepath.Join(folder, "runs.db"))
	if err != nil {
		return err
	}
	defer store.Close()

	g, err := graph.New(actions(client(service.URL)), graph.Config{Store: store, Listeners: []graph.Listener{tell}})
	if err != nil {
		return err
	}
	shipped := goals.GoalSpec{Conditions: goap.Conditions{"parcel": goap.Present()}}
	for _, order := range []struct{ id, card, address string }{
		{"declined card", "declined", "home"},
		{"timeout after the charge", "slow", "home"},
		{"rollback", "good", "nowhere"},
	} {
		fmt.Println(order.id)
		// Under its id an order is placed once, however often this call is made.
		result, err := g.Invoke(ctx, shipped, goap.State{"card": order.card, "address": order.address}, graph.RunOptions{ID: order.id})
		if result == nil {
			return err
		}
		fmt.Printf("  %s; the shop now has %s\n", result.Status, shop)
	}
	return nil
}

func tell(_ context.Context, entry event.Entry) {
	switch e := entry.Event.(type) {
	case event.AttemptFinished:
		fmt.Printf("  %s: %s\n", e.Action, e.Outcome)
	case event.Reconciled:
		fmt.Printf("  %s: happened? %t\n", e.Action, e.Happened)
	case event.UndoFinished:
		fmt.Printf("  %s: undone\n", e.Action)
	}
}
