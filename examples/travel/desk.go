package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type trip struct {
	City string `json:"city"`
}

type booking struct {
	ID string `json:"booking_id"`
}

// startDesk starts an MCP server that books one kind of thing, anywhere but in the city that is full.
func startDesk(thing, full string) *httptest.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: thing}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "book", Description: "Books a " + thing + ".", Meta: mcp.Meta{"x-compensation-pair": "cancel"}},
		func(_ context.Context, _ *mcp.CallToolRequest, t trip) (*mcp.CallToolResult, booking, error) {
			if t.City == full {
				fmt.Printf("  no %s in %s\n", thing, t.City)
				return nil, booking{}, fmt.Errorf("%s is sold out", t.City)
			}
			b := booking{thing + "-" + t.City}
			fmt.Println("  booked", b.ID)
			return nil, b, nil
		})
	mcp.AddTool(server, &mcp.Tool{Name: "cancel", Description: "Cancels a " + thing + ".", Annotations: &mcp.ToolAnnotations{IdempotentHint: true}},
		func(_ context.Context, _ *mcp.CallToolRequest, b booking) (*mcp.CallToolResult, booking, error) {
			fmt.Println("  cancelled", b.ID)
			return nil, b, nil
		})
	return httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
}
