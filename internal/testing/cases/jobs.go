package cases

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
)

// Jobs returns the rows with outcomes, lists, capacities, numbers from the state and schedules.
func Jobs() []Job { return slices.Concat(outcomes(), lists(), capacities(), numbers(), schedules()) }

func outcomes() []Job {
	// The plan assumes support, which is cheaper.
	triage := func(answers ...goap.State) func(*Ledger) []goap.ActionSpec {
		return func(l *Ledger) []goap.ActionSpec {
			route := func(team string, cost float64) goap.ActionSpec {
				return l.unsafe(goap.ActionSpec{Name: team, Preconditions: goap.Conditions{"team": team}, Effects: facts("done"), Cost: cost}, returning())
			}
			classify := goap.ActionSpec{Name: "classify", Effects: goap.Effects{"team": goap.Outcomes("support", "billing", "spam")}}
			return []goap.ActionSpec{l.idempotent(classify, returning(answers...)), route("support", 1), route("billing", 5)}
		}
	}
	return []Job{
		{Name: "an outcome that was not assumed", Actions: triage(goap.State{"team": "billing"}), Goal: want("done"),
			Status: graph.GoalAchieved, Entries: "classify billing"},
		{Name: "an outcome with no route is not asked for again", Actions: triage(goap.State{"team": "spam"}, goap.State{"team": "support"}), Goal: want("done"),
			Status: graph.NoPlan, Entries: "classify", Final: goap.Conditions{"team": "spam"}},
		{Name: "an outcome that is not listed is rejected", Actions: triage(goap.State{"team": "sales"}, goap.State{"team": "support"}), Goal: want("done"),
			Status: graph.GoalAchieved, Entries: "classify classify support",
			Also: func(t *testing.T, _ []string, result *graph.Result) {
				assert.True(t, slices.ContainsFunc(result.Attempts, func(a graph.Attempt) bool {
					return a.Outcome == event.OutcomeRejected && strings.Contains(a.Error, `"sales" of "team": its outcomes are "support", "billing", "spam"`)
				}), "%+v", result.Attempts)
			}},
	}
}

func forHost(name string, needs goap.Conditions, effects goap.Effects) goap.ActionSpec {
	return goap.ActionSpec{Name: name, ForEach: []goap.Variable{{Name: "host", List: "hosts"}}, Preconditions: needs, Effects: effects, Cost: 1}
}

func inventory(l *Ledger, hosts ...any) goap.ActionSpec {
	return l.idempotent(goap.ActionSpec{Name: "inventory", Effects: goap.Effects{"hosts": goap.Produced()}}, returning(goap.State{"hosts": hosts}))
}

func lists() []Job {
	deploy := func(l *Ledger) []goap.ActionSpec {
		return []goap.ActionSpec{
			inventory(l, "a", "b.eu/1"),
			l.undoable(l.unsafe(forHost("stage", nil, facts("host.staged")), returning())),
			l.undoable(l.unsafe(forHost("switch", facts("host.staged"), facts("host.done")), failingFor("switch/b.eu/1"))),
		}
	}
	orRebuild := func(l *Ledger) []goap.ActionSpec {
		rebuild := forHost("rebuild", nil, facts("host.done"))
		rebuild.Cost = 9
		return append(deploy(l), l.unsafe(rebuild, returning()))
	}
	// Once b is staged, it leaves the list, and c joins it.
	changing := graph.Config{Sensors: []graph.Sensor{func(_ context.Context, s goap.State) (goap.State, error) {
		if s["hosts.b.staged"] == true {
			return goap.State{"hosts": []string{"c"}}, nil
		}
		return nil, nil
	}}}
	unlocking := func(l *Ledger) []goap.ActionSpec {
		wipe := forHost("wipe", goap.Conditions{"host.lock": nil}, facts("host.done"))
		wipe.Cost = 9
		return []goap.ActionSpec{
			l.idempotent(forHost("unlock", goap.Conditions{"host.lock": goap.Present()}, goap.Effects{"host.lock": nil}), returning()),
			l.unsafe(forHost("patch", goap.Conditions{"host.lock": nil}, facts("host.done")), failingFor("patch/9007199254740993")),
			l.unsafe(wipe, returning()),
		}
	}
	return []Job{
		{Name: "a list changes in mid-run", Actions: deploy, Config: changing, State: goap.State{"hosts": []string{"a", "b"}}, Goal: want("hosts.*.done"),
			Status: graph.GoalAchieved, Entries: "stage/a switch/a stage/b stage/c switch/c -stage/b"},
		{Name: "a field that a step removed stays removed", Actions: unlocking, Goal: want("hosts.*.done"),
			State:  goap.State{"hosts": []any{map[string]any{"id": int64(1<<53 + 1), "lock": "ops"}}},
			Status: graph.GoalAchieved, Replans: 1, Entries: "unlock/9007199254740993 wipe/9007199254740993"},
		{Name: "one instance for a produced list fails and is undone", Actions: orRebuild, Goal: want("hosts.*.done"),
			Status: graph.GoalAchieved, Replans: 1, Entries: "inventory stage/a switch/a stage/b.eu/1 rebuild/b.eu/1 -stage/b.eu/1",
			Final: facts("hosts.a.staged !hosts.b.eu/1.staged hosts.b.eu/1.done")},
		{Name: "one instance fails and all are undone", Actions: deploy, Goal: want("hosts.*.done"),
			Status: graph.ActionFailed, Entries: "inventory stage/a switch/a stage/b.eu/1 -stage/b.eu/1 -switch/a -stage/a"},
	}
}

func capacities() []Job {
	rolling := func(l *Ledger) []goap.ActionSpec {
		return []goap.ActionSpec{
			l.idempotent(forHost("drain", facts("!host.drained"), goap.Effects{"host.drained": true, "down": goap.Add(1)}), returning()),
			l.unsafe(forHost("upgrade", facts("host.drained"), goap.Effects{"host.drained": false, "host.done": true, "down": goap.Add(-1)}), returning()),
		}
	}
	return []Job{{
		Name: "parallel steps keep to a capacity", Actions: rolling, State: goap.State{"hosts": []string{"a", "b", "c", "d"}}, Goal: want("hosts.*.done"),
		Config: graph.Config{Parallel: 4, Planning: goap.PlanOptions{Capacity: goap.Resources{"down": 2}}},
		Status: graph.GoalAchieved, Entries: "drain/a drain/b drain/c drain/d upgrade/a upgrade/b upgrade/c upgrade/d", Final: goap.Conditions{"down": 0},
		Also: func(t *testing.T, entries []string, result *graph.Result) {
			down := 0
			for _, entry := range entries {
				if strings.HasPrefix(entry, "drain") {
					down++
				} else {
					down--
				}
				assert.LessOrEqual(t, down, 2, entries)
			}
			assert.WithinDuration(t, result.Attempts[0].Started, result.Attempts[1].Started, 0, "two hosts are drained together")
		},
	}}
}

func numbers() []Job {
	// The plan assumes a price that the wallet covers.
	purchase := func(price float64) func(*Ledger) []goap.ActionSpec {
		return func(l *Ledger) []goap.ActionSpec {
			pay := func(account string, cost float64) goap.ActionSpec {
				return l.unsafe(goap.ActionSpec{
					Name: account, Cost: cost, Preconditions: goap.Conditions{account: goap.GteKey("price")},
					Effects: goap.Effects{"done": true, account: goap.SubtractKey("price")}, UsesKeys: map[string]string{"usd": "price"},
				}, returning())
			}
			quote := goap.ActionSpec{Name: "quote", Effects: goap.Effects{"price": goap.AnyOutcome()}}
			return []goap.ActionSpec{l.idempotent(quote, returning(goap.State{"price": price})), pay("wallet", 1), pay("credit", 5)}
		}
	}
	// Only one line fits in the near depot's van.
	pick := func(l *Ledger) []goap.ActionSpec {
		return []goap.ActionSpec{l.unsafe(goap.ActionSpec{
			Name: "pick", ForEach: []goap.Variable{{Name: "line", List: "lines"}, {Name: "depot", List: "depots"}}, CostKey: "depot.fee",
			Preconditions: goap.Conditions{"depot.room": goap.GteKey("line.kg")},
			Effects:       goap.Effects{"line.label": goap.Produced(), "depot.room": goap.SubtractKey("line.kg")},
		}, func(ctx context.Context, _ goap.State, _ int) (goap.State, error) {
			return goap.State{"line.label": graph.ItemsFrom(ctx)["depot"].Fields["city"]}, nil
		})}
	}
	type fields = map[string]any
	return []Job{
		{Name: "a number that a step finds chooses the route", Actions: purchase(70.5), State: goap.State{"wallet": 50, "credit": 100}, Goal: want("done"),
			Status: graph.GoalAchieved, Entries: "quote credit", Final: goap.Conditions{"wallet": 50, "credit": 29.5}},
		{Name: "numbers come from the fields of items", Actions: pick,
			State: goap.State{
				"lines":  []fields{{"id": "mug", "kg": 2}, {"id": "pot", "kg": 9}},
				"depots": []fields{{"id": "near", "fee": 1, "room": 5, "city": "Ayr"}, {"id": "far", "fee": 4, "room": 50, "city": "Wick"}},
			},
			Goal:   goals.GoalSpec{Conditions: goap.Conditions{"lines.*.label": goap.Present()}},
			Status: graph.GoalAchieved, Entries: "pick/mug/near pick/pot/far",
			Final: goap.Conditions{"depots.near.room": 3, "depots.far.room": 41, "lines.mug.label": "Ayr", "lines.pot.label": "Wick"}},
	}
}
