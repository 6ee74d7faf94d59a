// Travel books a flight and a hotel through two MCP servers that it starts, whose tools say what undoes them. There is
// no room in Oslo. A planned run cancels the flight and stops; an agent is told of the rollback, and tries Bergen.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/goapher/goapher/adapter/langchain"
	"github.com/goapher/goapher/adapter/mcptools"
	"github.com/goapher/goapher/examples/internal/demo"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

func main() {
	demo.Announce()
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	airline, hotels := startDesk("flight", ""), startDesk("hotel", "Oslo")
	defer airline.Close()
	defer hotels.Close()
	// Both have the tools "book" and "cancel", which become flight_book, hotel_book and so on.
	client, err := mcptools.Connect(ctx, mcptools.Server{Name: "flight", URL: airline.URL}, mcptools.Server{Name: "hotel", URL: hotels.URL})
	if err != nil {
		return err
	}
	defer client.Close()

	if err := byPlan(ctx, client); err != nil {
		return err
	}
	return byAgent(ctx, client)
}

func byPlan(ctx context.Context, client *mcptools.Client) error {
	fmt.Println("A planned run:")
	flight, err := client.Action(goap.ActionSpec{Name: "flight_book"}, mcptools.Binding{Output: "flight"})
	if err != nil {
		return err
	}
	hotel, err := client.Action(goap.ActionSpec{Name: "hotel_book", Preconditions: goap.Conditions{"flight": goap.Present()}},
		mcptools.Binding{Output: "hotel"})
	if err != nil {
		return err
	}
	g, err := graph.New([]goap.ActionSpec{flight, hotel}, graph.Config{})
	if err != nil {
		return err
	}
	result, err := g.Invoke(ctx, goals.GoalSpec{Conditions: goap.Conditions{"hotel": goap.Present()}}, goap.State{"city": "Oslo"})
	if result == nil {
		return err
	}
	fmt.Println(result.Status, "with these undone:", result.Compensated)
	return nil
}

func byAgent(ctx context.Context, client *mcptools.Client) error {
	fmt.Println("An agent:")
	agent, err := langchain.NewAgent(demo.Model(langchain.Settings{}, script), client.Tools(), langchain.AgentConfig{})
	if err != nil {
		return err
	}
	result, err := agent.Run(ctx, "Book a flight and then a hotel in Oslo, or failing that in Bergen.")
	fmt.Println(result.Answer)
	return err
}
