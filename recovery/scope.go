package recovery

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"sync"
	"time"
)

const (
	maxKeyedScopes = 10_000
	maxCalls       = 1000 // in doubt, and banned
)

// A scope is where failures are counted. Its size is bounded by the number of tools.
type scope struct {
	mu           sync.Mutex
	streaks      map[string]streak
	summary      Summary
	inDoubtCalls []digest
	bannedCalls  []digest
}

// A streak is a tool's failed calls in a row.
type streak struct {
	failures int
	latest   time.Time
}

type digest [sha256.Size]byte

func digestOf(tool string, args map[string]any) digest {
	encoded, _ := json.Marshal(args) // arguments that are not JSON all count as the same, which errs on the safe side
	return sha256.Sum256(append([]byte(tool+"\x00"), encoded...))
}

func newScope() *scope { return &scope{streaks: map[string]streak{}} }

func (s *scope) with(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *scope) markInDoubt(call digest) {
	s.with(func() { s.inDoubtCalls = append(s.inDoubtCalls[max(len(s.inDoubtCalls)+1-maxCalls, 0):], call) })
}

func (s *scope) inDoubt(call digest) (found bool) {
	s.with(func() { found = slices.Contains(s.inDoubtCalls, call) })
	return found
}

func (s *scope) ban(call digest) {
	s.with(func() { s.bannedCalls = append(s.bannedCalls[max(len(s.bannedCalls)+1-maxCalls, 0):], call) })
}

func (s *scope) banned(call digest) (found bool) {
	s.with(func() { found = slices.Contains(s.bannedCalls, call) })
	return found
}

type scopeKey struct{ *Reflector }

// Invocation returns a context with a scope of its own, in which failures are counted afresh. Calls whose context has
// no scope share a global one.
func (r *Reflector) Invocation(ctx context.Context) context.Context {
	return context.WithValue(ctx, scopeKey{r}, newScope())
}

// Keyed returns a context in the scope of a key, such as a user. The 10,000 keys that were last used are remembered.
func (r *Reflector) Keyed(ctx context.Context, key string) context.Context {
	id := digest(sha256.Sum256([]byte(key)))
	s, found := r.keyed.Get(id)
	if !found {
		s = newScope()
		if concurrent, found, _ := r.keyed.PeekOrAdd(id, s); found {
			s = concurrent
		}
	}
	return context.WithValue(ctx, scopeKey{r}, s)
}

// Summary returns the failures in ctx's scope, of the tools that have not succeeded since.
func (r *Reflector) Summary(ctx context.Context) (summary Summary) {
	s := r.scopeOf(ctx)
	s.with(func() { summary = s.summary })
	return summary
}

// Reset forgets all that happened in ctx's scope, the calls that are in doubt or banned too.
func (r *Reflector) Reset(ctx context.Context) {
	s := r.scopeOf(ctx)
	s.with(func() { s.streaks, s.summary, s.inDoubtCalls, s.bannedCalls = map[string]streak{}, Summary{}, nil, nil })
}

func (r *Reflector) scopeOf(ctx context.Context) *scope {
	if s, ok := ctx.Value(scopeKey{r}).(*scope); ok {
		return s
	}
	return r.global
}
