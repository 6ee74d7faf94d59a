// Package search finds cheapest plans for a [task.Task]. Start at [Solve], or at
// [TinyTask] for tasks that fit in a word.
//
// A task that fits in a word is tried as such. Otherwise it is reduced to what
// can matter, and split into independent parts. A large part that consists of
// loosely tied items is solved item by item (factored.go), which often proves a
// plan, and otherwise gives the searches below one to beat.
// A part in which nothing is ever undone is a choice of actions rather than of
// their order, and goes to a branch-and-bound search (cover.go). Any other part
// goes to A* (astar.go), which starts blind and gets help in proportion to the
// work that it has already spent (portfolio.go): stubborn sets, mutexes, pattern
// databases, flow bounds for counters, symmetries, and a second A* with LM-cut.
// Where the proof takes long (anytime.go), a seeker finds a plan and goes on
// improving it, by whichever of its methods pays (seeker.go, methods.go).
//
// Nothing here reads a clock, iterates over a map or depends on the machine.
package search
