package search

import "github.com/goapher/goapher/internal/plan/search/task"

// stockUse is what the members of a stubborn set that can run do to a stock.
type stockUse struct{ gain, spend bool }

// addInterferingOnStock is addInterfering for an effect on a stock, and reports false for any
// other. Moving such an action to the front of a plan need not lead to the same
// state, only to one with no less in stock. So a gain interferes only with other gains,
// with which it competes for room, and spending only with those that need the stock.
// Without this, gathering and crafting would be tried in every order.
func (s *stubborn) addInterferingOnStock(e task.Effect, val int32) bool {
	c := s.task.Vars[e.Var].Counter
	if c == nil || !c.Stock || c.Level(e.Map.Of(val))-c.Level(val) != e.Map.Change.Hi {
		return false // a gain that meets a limit now might not later
	}
	s.stocked = true
	switch use := &s.stocks[e.Var]; {
	case !gains(e) && !use.spend:
		use.spend = true
		for _, test := range s.tests.At(e.Var) {
			s.add(s.consumers.At(test))
		}
	case gains(e) && !use.gain:
		use.gain = true
		s.addWriters(e.Var, gains)
	}
	return true
}

func gains(e task.Effect) bool { return e.Map.Change.Lo >= 0 }
