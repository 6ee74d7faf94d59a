package search

import (
	"github.com/goapher/goapher/internal/plan/search/agenda"
	"github.com/goapher/goapher/internal/plan/search/landmark"
	"github.com/goapher/goapher/internal/plan/search/relax"
)

func (k *seeker) newMethods() []*method {
	guided := func(config guidedConfig) starter {
		return func() searcher { return newGuided(&k.own, k.guidance(), config) }
	}
	weighted := func(weight int64) starter { return guided(guidedConfig{costly: true, weight: weight}) }
	greedy := func(weight int64) starter {
		return func() searcher {
			if k.own.heuristic == (heuristic{}) {
				return nil
			}
			return newGreedy(&k.own, weight)
		}
	}
	return []*method{
		{run: k.build, first: 0.5, better: 0.25},
		{run: k.inTurn(guided(guidedConfig{lookahead: true, costly: true})), first: 2},
		{run: k.inTurn(guided(guidedConfig{})), first: 4},
		{run: k.inTurn(greedy(0)), first: 0.5},
		{run: k.round, first: 0.5, better: 1},
		{run: k.anneal, better: 2},
		{run: k.inTurn(greedy(0), greedy(16), greedy(10), greedy(7), greedy(5)), better: 1},
		{run: k.inTurn(weighted(0), weighted(20), weighted(12), weighted(8), weighted(6)), better: 1},
	}
}

func (k *seeker) agendas() *agenda.Search {
	if k.agenda == nil {
		k.agenda = agenda.New(k.own.task, k.own.meter)
	}
	return k.agenda
}

func (k *seeker) guidance() guides {
	if c := &k.own; k.guides.relaxed == nil {
		k.guides = guides{relax.NewQuick(relax.New(c.task, c.meter)), landmark.Find(c.task, c.meter)}
	}
	return k.guides
}

func (k *seeker) build(limit int64) bool {
	k.buildWithout(nil, limit)
	return true
}

// round builds plans from the dear actions that a solution of the integer program takes.
func (k *seeker) round(limit int64) bool {
	if unused, ok := k.proof.program.Suggest(k.own.best.Cost); ok {
		k.buildWithout(unused, limit)
	}
	return true
}

func (k *seeker) buildWithout(banned []int32, limit int64) {
	for first := true; first || k.own.meter.Before(limit); first = false {
		if plan := k.agendas().Build(k.own.best.Cost, banned); plan != nil {
			k.own.best.offer(k.own.task, plan)
			return
		}
	}
}

func (k *seeker) anneal(limit int64) bool {
	if plan := k.agendas().Improve(k.own.best.Plan, limit); plan != nil {
		k.own.best.offer(k.own.task, plan)
	}
	return true
}

// A searcher is a search that can be paused.
type searcher interface {
	// advance looks at one more node, or reports false if there is none.
	advance() (more bool)
}

// A starter begins a search, or returns nil if it cannot yet.
type starter func() searcher

// minPatience is the least work after which a search that has found nothing makes way for the next.
const minPatience = 1 << 24

// inTurn returns a method that runs one search after another, and then the first again. Each goes on until it finds a
// better plan, or has taken as long as all before it. A sole search goes on to its end.
func (k *seeker) inTurn(starters ...starter) func(int64) bool {
	var current searcher
	var turn int
	var spent, patience, bytes int64
	return func(limit int64) bool {
		meter, best := k.own.meter, k.own.best
		began, held, known := meter.Spent, meter.Bytes, best.Cost
		if current == nil {
			if current = starters[turn%len(starters)](); current == nil {
				return true
			}
			patience = spent + max(spent, minPatience)
		}
		more := true
		for more && best.Cost == known && meter.Before(limit) {
			more = current.advance()
		}
		spent, bytes = spent+meter.Spent-began, bytes+meter.Bytes-held
		if !more || best.Cost < known || spent > patience && len(starters) > 1 {
			meter.Bytes -= bytes
			current, bytes, turn = nil, 0, turn+1
		}
		return more || len(starters) > 1
	}
}
