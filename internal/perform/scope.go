package perform

import (
	"context"
	"maps"
	"sync"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/engine"
)

// Scope is the context of one call of an action's function. It tells the function about the call, and collects what
// it spends.
type Scope struct {
	context.Context
	Call engine.Call

	mu    sync.Mutex
	spent goap.Resources
}

type scopeKey struct{}

// NewScope returns the context for a call.
func NewScope(ctx context.Context, call engine.Call) *Scope {
	call.State = nil // it is only lent
	return &Scope{Context: ctx, Call: call}
}

// ScopeOf returns the innermost scope of ctx, or nil.
func ScopeOf(ctx context.Context) *Scope {
	scope, _ := ctx.Value(scopeKey{}).(*Scope)
	return scope
}

// Value makes the scope reachable from the contexts that derive from it.
func (s *Scope) Value(key any) any {
	if key == (scopeKey{}) {
		return s
	}
	return s.Context.Value(key)
}

// Spend adds to what the call has spent.
func (s *Scope) Spend(resource string, amount float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.spent == nil {
		s.spent = goap.Resources{}
	}
	s.spent[resource] += amount
}

// Spent returns what the call has spent so far.
func (s *Scope) Spent() goap.Resources {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.spent)
}
