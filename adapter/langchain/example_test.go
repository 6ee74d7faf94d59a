package langchain_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/tmc/langchaingo/tools"

	"github.com/goapher/goapher/adapter/langchain"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/testing/fakellm"
	"github.com/goapher/goapher/saga"
)

// localModel stands in for langchain.Open(langchain.Settings{}): it is a real client, whose server follows a script.
func localModel(replies ...fakellm.Reply) (*langchain.Model, func()) {
	server := fakellm.Start(fakellm.Script(replies...))
	return must(langchain.Open(langchain.Settings{Name: "ollama/scripted", BaseURL: server.URL})), server.Close
}

func ExampleJSONAction() {
	model, stop := localModel(fakellm.Reply{Text: "It looks urgent."}, fakellm.Reply{Text: `{"team": "billing", "urgent": true}`})
	defer stop()

	type triage struct {
		Team   string `json:"team" jsonschema:"billing or support"`
		Urgent bool   `json:"urgent"`
	}
	classify, err := langchain.JSONAction[triage](model, goap.ActionSpec{Name: "classify"}, langchain.Prompt{
		Template: "Who should take this ticket?\n{{.ticket}}",
		Output:   "triage",
	})
	if err != nil {
		log.Fatal(err)
	}

	g, err := graph.New([]goap.ActionSpec{classify}, graph.Config{})
	if err != nil {
		log.Fatal(err)
	}
	goal := goals.GoalSpec{Conditions: goap.Conditions{"triage": goap.Present()}, Budget: goap.Resources{langchain.Calls: 5}}
	result, err := g.Invoke(context.Background(), goal, goap.State{"ticket": "I was charged twice."})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Attempts[0].Error)
	fmt.Println(result.State["triage"], result.Spend[langchain.Calls])
	// Output:
	// the answer holds no JSON; the answer was: It looks urgent.
	// {billing true} 2
}

func ExampleNewAgent() {
	model, stop := localModel(calls("reserve", `{"item": "lamp"}`), calls("pay", `{}`), fakellm.Reply{Text: "The card was declined."})
	defer stop()

	type item struct {
		Item string `json:"item"`
	}
	type hold struct {
		HoldID string `json:"hold_id"`
	}
	shop := []tools.Tool{
		langchain.Func("reserve", "Holds an item.", func(context.Context, item) (hold, error) { return hold{"H-7"}, nil }),
		langchain.Func("release", "Gives a hold up.", func(_ context.Context, h hold) (string, error) {
			fmt.Println("released", h.HoldID)
			return "released", nil
		}),
		langchain.Func("pay", "Pays for what is held.", func(context.Context, struct{}) (string, error) {
			return "", errors.New("card declined")
		}),
	}
	agent, err := langchain.NewAgent(model, shop, langchain.AgentConfig{
		ToolConfig: langchain.ToolConfig{Pairs: []saga.Pair{{Action: "reserve", Undo: "release"}}},
		Budget:     goap.Resources{langchain.Tokens: 20_000},
	})
	if err != nil {
		log.Fatal(err)
	}
	result, err := agent.Run(context.Background(), "Buy the lamp.")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Answer)
	// Output:
	// released H-7
	// The card was declined.
}
