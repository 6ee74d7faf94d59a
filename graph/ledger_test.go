package graph_test

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/goaptest"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/qos"
)

// A service is what the actions of a random run act on. It loses requests and replies, and keeps the ledger of what
// truly happened, of which the run knows only what the actions' functions tell it.
type service struct {
	t       *testing.T
	mu      sync.Mutex
	random  *rand.Rand
	actions map[string]goap.ActionSpec
	ledger  []posting
	// calls holds when each group's attempts began.
	calls map[string][]time.Time
}

// A posting is a side effect that is in place.
type posting struct {
	action, key string
	kind        postingKind
}

type postingKind int

const (
	accepted postingKind = iota
	declined             // the action returned false for its effect
	spoilt               // its validator refuses the result
	halfDone
)

func (s *service) oneIn(n int) bool { return s.random.IntN(n) == 0 }

// newService makes a few layers of facts, each given by one or two actions with any mix of features. Each action also
// counts its completed steps in the state, under its own name.
func newService(t *testing.T, seed uint64) (*service, []goap.ActionSpec) {
	s := &service{t: t, random: rand.New(rand.NewPCG(seed, 1)), actions: map[string]goap.ActionSpec{}}
	var actions []goap.ActionSpec
	add := func(name, fact string, needs goap.Conditions) {
		a := goap.ActionSpec{Name: name, Preconditions: needs, Effects: goap.Effects{fact: true, name: goap.Add(1)}, Cost: float64(1 + s.random.IntN(4))}
		a.Qos = []qos.ActionQos{
			{}, {MaxAttempts: 2, Idempotent: true}, {MaxAttempts: 2, Idempotent: true, Strict: true}, {MaxAttempts: 2}, qos.FireOnce, qos.AtMostOnce,
		}[s.random.IntN(6)]
		a.Qos.Timeout, a.CompensateQos = time.Second, qos.ActionQos{MaxAttempts: 1 + s.random.IntN(2), Timeout: time.Second}
		a.Execute = func(ctx context.Context, _ goap.State) (goap.State, error) { return s.execute(ctx, name, fact) }
		if !s.oneIn(4) {
			a.Compensate, a.CompensateFailed = s.compensate, s.oneIn(4)
		}
		if s.oneIn(3) {
			a.Reconcile, a.ReconcileQos.MaxAttempts = s.reconcile(fact), s.random.IntN(3)
		}
		if s.oneIn(4) {
			a.EffectValidator = s.validate
		}
		a.RequireApproval = s.oneIn(10)
		s.actions[name], actions = a, append(actions, a)
	}
	add("card", "paid", goap.Conditions{"paid": false})
	add("wallet", "paid", goap.Conditions{"paid": false})
	add("pack", "packed", nil)
	add("air", "shipped", goap.Conditions{"paid": true, "packed": true})
	if s.oneIn(2) {
		add("road", "shipped", goap.Conditions{"paid": true})
	}
	if s.oneIn(2) {
		add("cash_on_delivery", "shipped", goap.Conditions{"paid": false, "packed": true}) // open only after a refund
	}
	return s, actions
}

// limit puts most actions in one of two groups, each with any mix of settings.
func (s *service) limit(cfg *graph.Config, actions []goap.ActionSpec) {
	cfg.GroupStore, cfg.Groups, s.calls = qos.NewGroupStore(), map[string]qos.GroupQos{}, map[string][]time.Time{}
	for _, name := range []string{"a", "b"} {
		q := qos.GroupQos{Concurrency: s.random.IntN(2), RetryBudget: 0.1 * float64(s.random.IntN(2))}
		if q.Breaker = (qos.Breaker{Failures: 1 + s.random.IntN(2), Cooldown: 7 * time.Second}); s.oneIn(2) {
			q.Rate = qos.Rate{Calls: 1, Per: 3 * time.Second}
		}
		cfg.Groups[name] = q
	}
	for i := range actions {
		actions[i].Group = []string{"", "a", "a", "b"}[s.random.IntN(4)]
		s.actions[actions[i].Name] = actions[i]
	}
}

// auditGroups checks that the rates held and, unless a process died, that the run has left nothing in its groups.
func (s *service) auditGroups(cfg graph.Config, crashed bool) {
	for name, calls := range s.calls {
		slices.SortFunc(calls, time.Time.Compare)
		for i := 1; i < len(calls); i++ {
			assert.GreaterOrEqual(s.t, calls[i].Sub(calls[i-1]), cfg.Groups[name].Rate.Per, "the rate of %s", name)
		}
	}
	groups, err := qos.Groups(s.t.Context(), cfg.GroupStore)
	require.NoError(s.t, err)
	for _, g := range groups {
		assert.True(s.t, crashed || g.Queued+g.InFlight == 0, "%+v", g)
	}
}

// enter locks the service for a call. Each action's calls take their own time to arrive, so that a seed fixes the order
// of those that are made at once.
func (s *service) enter(ctx context.Context) {
	time.Sleep(time.Duration(crc32.ChecksumIEEE([]byte(graph.CallFrom(ctx).Action)) % 1e6))
	s.mu.Lock()
}

// lose returns an error by which a client says that it had no reply. A nil error stands for waiting until the timeout.
func (s *service) lose(a goap.ActionSpec) error {
	errs := []error{nil, io.ErrUnexpectedEOF, &qos.HTTPError{StatusCode: 502}}
	if a.Qos.Unsafe() {
		errs = append(errs, errors.New("curl: (52) Empty reply from server"))
	}
	if a.Qos.Strict {
		errs = append(errs, errors.New("something went wrong"))
	}
	return errs[s.random.IntN(len(errs))]
}

// answer ends a call, for which the service is locked.
func (s *service) answer(ctx context.Context, lost bool, a goap.ActionSpec, err error) error {
	if lost {
		err = s.lose(a)
	}
	s.mu.Unlock()
	if lost && err == nil {
		<-ctx.Done()
		return errors.New("the client gave up")
	}
	return err
}

func (s *service) execute(ctx context.Context, name, fact string) (goap.State, error) {
	began := time.Now()
	s.enter(ctx)
	a, p := s.actions[name], posting{action: name, key: graph.CallFrom(ctx).IdempotencyKey}
	if a.Group != "" {
		s.calls[a.Group] = append(s.calls[a.Group], began)
	}
	switch s.random.IntN(12) {
	case 0:
		return nil, s.answer(ctx, true, a, nil) // the request was lost
	case 1:
		return nil, s.answer(ctx, false, a, qos.NotApplied(errBroken))
	case 2:
		return nil, s.answer(ctx, false, a, qos.Permanent(errBroken))
	case 3, 4:
		if p.kind = halfDone; a.CompensateFailed {
			s.ledger = append(s.ledger, p)
		}
		return nil, s.answer(ctx, false, a, errBroken)
	case 5:
		p.kind = declined
	case 6:
		if a.EffectValidator != nil {
			p.kind = spoilt
		}
	}
	switch earlier := s.find(p.key); {
	case earlier != nil && !a.Qos.Unsafe():
		p = *earlier // the service honours the key
	case a.Qos.Unsafe() && s.count(name, accepted, declined, spoilt) > 0:
		s.t.Errorf("the unsafe action %s happened twice", name)
	default:
		s.ledger = append(slices.DeleteFunc(s.ledger, func(half posting) bool { return half.key == p.key }), p)
	}
	return p.output(fact), s.answer(ctx, s.oneIn(5), a, nil)
}

func (p posting) output(fact string) goap.State { return goap.State{fact: p.kind != declined} }

// find returns the whole side effect with a key, or nil.
func (s *service) find(key string) *posting {
	if i := slices.IndexFunc(s.ledger, func(p posting) bool { return p.key == key && p.kind != halfDone }); i >= 0 {
		return &s.ledger[i]
	}
	return nil
}

// count counts the idempotency keys under which an action has side effects of some kinds.
func (s *service) count(action string, kinds ...postingKind) int {
	keys := map[string]bool{}
	for _, p := range s.ledger {
		if p.action == action && slices.Contains(kinds, p.kind) {
			keys[p.key] = true
		}
	}
	return len(keys)
}

func (s *service) validate(ctx context.Context, _, _ goap.State) error {
	s.enter(ctx)
	defer s.mu.Unlock()
	if s.find(graph.CallFrom(ctx).IdempotencyKey).kind == spoilt {
		return errors.New("spoilt")
	}
	return nil
}

func (s *service) reconcile(fact string) func(context.Context, goap.State) (goap.State, bool, error) {
	return func(ctx context.Context, _ goap.State) (goap.State, bool, error) {
		s.enter(ctx)
		defer s.mu.Unlock()
		if s.oneIn(3) {
			return nil, false, errBroken
		}
		if p := s.find(graph.CallFrom(ctx).IdempotencyKey); p != nil {
			return p.output(fact), true, nil
		}
		return nil, false, nil
	}
}

func (s *service) compensate(ctx context.Context, _ goap.State) error {
	s.enter(ctx)
	call := graph.CallFrom(ctx)
	a := s.actions[call.Action]
	switch s.random.IntN(6) {
	case 0:
		return s.answer(ctx, true, a, nil)
	case 1:
		return s.answer(ctx, false, a, qos.NotApplied(errBroken))
	}
	s.ledger = slices.DeleteFunc(s.ledger, func(p posting) bool { return p.key == call.Undoes })
	return s.answer(ctx, s.oneIn(3), a, nil)
}

// truthful returns the answer of a person who reads the ledger. key is that of the attempt in doubt.
func (s *service) truthful(run *graph.Result, key string) graph.Answer {
	answer := graph.Answer{Question: run.Question, Decision: graph.NotApplied}
	switch p := s.find(key); {
	case run.Status == graph.AwaitingApproval:
		answer.Decision = graph.Approved
	case run.UndoInDoubt && p == nil:
		answer.Decision = graph.Applied
	case !run.UndoInDoubt && p != nil:
		answer.Decision, answer.Values = graph.Applied, goap.State{}
		if p.kind == spoilt {
			p.kind = accepted
		}
		for fact, effect := range s.actions[run.Action].Effects {
			if effect == true {
				answer.Values = p.output(fact)
			}
		}
	}
	return answer
}

// audit checks that the result of a run says what stands in the ledger.
func (s *service) audit(run *graph.Result, goal goap.Conditions) {
	world := goap.State{}
	for name, a := range s.actions {
		times := func(names []string) int {
			return len(slices.DeleteFunc(slices.Clone(names), func(other string) bool { return other != name }))
		}
		left, perhapsUndone, maybe := times(run.NoUndo)+times(run.Kept), 0, times(run.MaybeApplied)
		for _, failure := range run.UndoFailed {
			if failure.Action == name {
				left++
				if failure.Unknown || a.CompensateFailed { // what it was to undo may have done nothing
					perhapsUndone++
				}
			}
		}

		completed, whole := goap.Key[int](name).Get(run.State), s.count(name, accepted, declined)
		all := s.count(name, accepted, declined, spoilt, halfDone)
		assert.GreaterOrEqual(s.t, whole, completed-perhapsUndone, "the state counts a step of %s that does not stand", name)
		assert.GreaterOrEqual(s.t, all, left-perhapsUndone, "the result lists a step of %s that does not stand", name)
		if run.Status == graph.GoalAchieved {
			assert.LessOrEqual(s.t, whole, completed+maybe, "a step of %s stands, and is not in the state", name)
			assert.LessOrEqual(s.t, all-whole, left+maybe, "a failed attempt of %s stands, and is not listed", name)
		} else {
			assert.LessOrEqual(s.t, all, left+maybe, "a side effect of %s stands, and is not listed", name)
		}
		for fact := range a.Effects {
			world[fact] = world[fact] == true || s.count(name, accepted) > 0
		}
	}
	if run.Status == graph.GoalAchieved {
		assert.True(s.t, goal.Holds(world), "the goal is claimed, but the world is %v", world)
	}
	assert.Equal(s.t, len(run.UndoFailed) > 0, run.NeedsAttention)
}

// crashing is a store whose process dies at random, just before a write or just after.
type crashing struct {
	graph.Store
	service *service
	crashes *int
}

type crashingLease struct {
	graph.Lease
	crashing
}

var errCrash = errors.New("the process died")

func (c crashing) Acquire(ctx context.Context, id string, notify func(graph.Signal)) (graph.Lease, error) {
	lease, err := c.Store.Acquire(ctx, id, notify)
	return crashingLease{lease, c}, err
}

func (l crashingLease) Append(ctx context.Context, entries []event.Entry, info graph.RunInfo) error {
	l.service.mu.Lock()
	luck := l.service.random.IntN(24)
	l.service.mu.Unlock()
	if luck > 1 || entries[0].Seq == 1 {
		return l.Lease.Append(ctx, entries, info)
	}
	*l.crashes++
	if luck == 0 {
		return errCrash
	}
	return errors.Join(l.Lease.Append(ctx, entries, info), errCrash)
}

func TestTheResultSaysWhatStandsInALedgerOutsideTheRun(t *testing.T) {
	seen, crashes := map[string]int{}, 0
	seeds := uint64(1500)
	if testing.Short() {
		seeds = 400
	}
	for seed := range seeds {
		synctest.Test(t, func(t *testing.T) {
			s, actions := newService(t, seed)
			store := graph.NewMemoryStore()
			cfg, crashesBefore := graph.Config{Store: crashing{store, s, &crashes}, Parallel: s.random.IntN(3)}, crashes
			if seed%3 == 0 {
				s.limit(&cfg, actions)
			}
			g := build(t, cfg, actions...)
			goal := goals.GoalSpec{Conditions: goap.Conditions{"shipped": true}, MaxReplans: 6}
			if s.oneIn(2) {
				goal.Conditions["paid"] = true
			}

			_, err := g.Submit(t.Context(), goal, goap.State{"paid": false, "packed": false, "shipped": false}, graph.RunOptions{ID: "r"})
			require.NoError(t, err)
			for {
				journal, err := store.Journal(t.Context(), "r")
				require.NoError(t, err)
				run, err := graph.Replay(journal)
				require.NoError(t, err)
				seen[string(run.Status)]++
				seen[fmt.Sprint("undo in doubt: ", run.UndoInDoubt)]++
				switch {
				case run.Status.Final():
					seen[fmt.Sprint("maybe applied: ", len(run.MaybeApplied) > 0)]++
					if cfg.Groups != nil {
						s.auditGroups(cfg, crashes > crashesBefore)
					}
					for _, entry := range journal {
						seen[entry.Event.Kind()]++
					}
					if s.audit(run, goal.Conditions); t.Failed() {
						t.Logf("seed %d, with the ledger %v:\n%v", seed, s.ledger, &goaptest.Story{Result: run, Journal: journal})
					}
					return
				case s.oneIn(40):
					_, err = g.Cancel(t.Context(), "r")
				case run.Question != "":
					_, err = g.Answer(t.Context(), "r", s.truthful(run, keyInDoubt(journal)))
				default:
					_, err = g.Resume(t.Context(), "r")
				}
				if err != nil {
					require.ErrorAs(t, err, new(*graph.RunError))
				}
			}
		})
	}
	for _, kind := range []string{"goal_achieved", "action_failed", "no_plan", "terminated", "cancelled", "in_doubt", "undo in doubt: true", "maybe applied: true", "queued", "detoured"} {
		assert.Positive(t, seen[kind], kind)
	}
	t.Log(seen, crashes, "crashes")
}

func keyInDoubt(journal []event.Entry) string {
	run, _ := engine.Fold(journal)
	for _, entry := range journal {
		if e, ok := entry.Event.(event.AttemptStarted); ok && e.ID == run.Asking().Attempt {
			return e.IdempotencyKey
		}
	}
	return ""
}
