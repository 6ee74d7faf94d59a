// Package optimize chooses a plan and its schedule together, for objectives in lexicographic order and under a deadline.
//
// It settles one objective after another with the search for cheapest plans, to which the earlier objectives and the work
// that fits before the deadline are budgets. That gives plans, which it schedules, and bounds. Where the two do not meet, an
// exact search over sequences of timed steps takes over, and then a large neighbourhood search.
package optimize
