// Reflect has an agent guess a number. Its tool fails in both ways: too high is an error, and too low is a result that
// only looks normal. The model also calls a tool that does not exist. Each time it is told what it has tried so far.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/tmc/langchaingo/tools"

	"github.com/goapher/goapher/adapter/langchain"
	"github.com/goapher/goapher/examples/internal/demo"
	"github.com/goapher/goapher/recovery"
)

const secret = 3

type guess struct {
	Number int `json:"number" jsonschema:"from 1 to 10"`
}

func judge(_ context.Context, g guess) (map[string]string, error) {
	switch {
	case g.Number > secret:
		return nil, fmt.Errorf("%d is too high", g.Number)
	case g.Number < secret:
		return map[string]string{"status": "error", "error": fmt.Sprintf("%d is too low", g.Number)}, nil
	}
	return map[string]string{"status": "right"}, nil
}

func main() {
	demo.Announce()
	reflect := recovery.ReflectorConfig{
		MaxFailures: 6,
		Verify:      recovery.ErrorInResult,
		OnFailure:   func(_ context.Context, a recovery.Attempt) { fmt.Printf("%s: %v\n", a.Tool, a.Err) },
	}
	agent, err := langchain.NewAgent(demo.Model(langchain.Settings{}, script),
		[]tools.Tool{langchain.Func("guess_number", "Tries a number.", judge)},
		langchain.AgentConfig{ToolConfig: langchain.ToolConfig{Reflect: reflect}})
	if err != nil {
		log.Fatal(err)
	}
	result, err := agent.Run(context.Background(), "Find my number. It is from 1 to 10.")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s (%d turns)\n", result.Answer, result.Turns)
}
