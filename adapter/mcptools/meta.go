package mcptools

import (
	"context"
	"encoding/json"
	"maps"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/run/perform"
)

// The keys in _meta by which a run behind a tool and the run that calls it keep their accounts together.
const (
	// budgetKey, in a call, is what the caller may still spend.
	budgetKey = "goapher/budget"
	// spendKey, in a result, is what the run has spent since its last result.
	spendKey = "goapher/spend"
	// unknownKey, in a result, is true if a run that failed may have done its work, or may yet do it.
	unknownKey = "goapher/unknown"
)

// implementation is our name as a client and as a server.
const implementation = "goapher"

// budgetFor returns the _meta of a call. Only one of our own servers is told the budget.
func (s *session) budgetFor(ctx context.Context) mcp.Meta {
	scope, peer := perform.ScopeOf(ctx), s.InitializeResult()
	if scope == nil || peer == nil || peer.ServerInfo == nil || peer.ServerInfo.Name != implementation {
		return nil
	}
	if left := scope.Left(); len(left) > 0 {
		return mcp.Meta{budgetKey: left}
	}
	return nil
}

// chargeFor counts what a result says was spent against the action that made the call, if there is one.
func chargeFor(ctx context.Context, result *mcp.CallToolResult) {
	if scope, spend := perform.ScopeOf(ctx), resourcesIn(result.Meta, spendKey); scope != nil && len(spend) > 0 {
		scope.SpendNested(nil, spend)
	}
}

// resourcesIn reads amounts that the other side wrote. It passes over what is malformed or negative.
func resourcesIn(meta mcp.Meta, key string) goap.Resources {
	var amounts goap.Resources
	encoded, err := json.Marshal(meta[key])
	if err != nil || json.Unmarshal(encoded, &amounts) != nil {
		return nil
	}
	maps.DeleteFunc(amounts, func(_ string, amount float64) bool { return amount < 0 })
	return amounts
}
