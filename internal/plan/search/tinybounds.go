package search

import (
	"math/bits"

	"github.com/goapher/goapher/internal/plan/search/task"
)

// selectUseful returns the actions that can run and can help, cut down to the relevant tests.
func (t *TinyTask) selectUseful() (actions []TinyAction) {
	reached, usable := t.Start, uint64(0)
	for before := ^usable; before != usable; {
		before = usable
		for i := range t.Actions {
			if a := &t.Actions[i]; a.Needs&^reached == 0 && a.Cost < task.Infinite {
				reached, usable = reached|a.Sets, usable|1<<i
			}
		}
	}
	relevant, helpful := t.Goal, uint64(0)
	for _, soft := range t.Soft {
		relevant |= soft.Tests
	}
	for before := ^helpful; before != helpful; {
		before = helpful
		for rest := usable &^ helpful; rest != 0; rest &= rest - 1 {
			i := bits.TrailingZeros64(rest)
			if a := &t.Actions[i]; (a.Sets&^a.Needs|a.Sums)&relevant != 0 {
				relevant, helpful = relevant|a.Needs, helpful|1<<i
			}
		}
	}
	actions = t.useful[:0]
	for ; helpful != 0; helpful &= helpful - 1 {
		i := bits.TrailingZeros64(helpful)
		a := t.Actions[i]
		a.Sets, a.Sums = a.Sets&relevant, a.Sums&relevant
		t.ids[len(actions)], actions = int32(i), append(actions, a)
	}
	t.relevant = relevant & reached
	return actions
}

// shareCosts shares out the actions' costs among the goal bits that they set, and
// returns the least cost.
func (t *TinyTask) shareCosts(actions []TinyAction) (cheapest int64) {
	var left [TinyActions]int64
	cheapest = task.Infinite
	for i := range actions {
		left[i], cheapest = actions[i].Cost, min(cheapest, actions[i].Cost)
	}
	for rest := t.Goal; rest != 0; rest &= rest - 1 {
		bit, share := rest&-rest, int64(1<<41) // more than any action costs
		for i := range actions {
			if actions[i].Sets&bit != 0 {
				share = min(share, left[i])
			}
		}
		for i := range actions {
			if actions[i].Sets&bit != 0 {
				left[i] -= share
			}
		}
		t.shares[bits.TrailingZeros64(bit)&63] = share
	}
	return cheapest
}

// estimate is a lower bound that falls by no more than a step costs, so that a
// node is closed for good.
func (t *TinyTask) estimate(state uint64) (h int64) {
	for rest := t.Goal &^ state; rest != 0; rest &= rest - 1 {
		h += t.shares[bits.TrailingZeros64(rest)&63]
	}
	return h
}
