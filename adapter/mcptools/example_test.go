package mcptools_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/goapher/goapher/adapter/mcptools"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

func ExampleClient_Action() {
	calculator := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return goServer() }, nil))
	defer calculator.Close()
	ctx := context.Background()

	client, err := mcptools.Connect(ctx, mcptools.Server{URL: calculator.URL})
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()
	double, err := client.Action(goap.ActionSpec{Name: "double"}, mcptools.Binding{Output: "answer"})
	if err != nil {
		log.Fatal(err)
	}

	g, err := graph.New([]goap.ActionSpec{double}, graph.Config{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := g.Invoke(ctx, goals.GoalSpec{Conditions: goap.Conditions{"answer": goap.Present()}}, goap.State{"n": 21})
	fmt.Println(result.State["answer"], err)
	// Output: map[n:42] <nil>
}
