// Package goals says what a run is for.
//
// A [GoalSpec] is one set of conditions, with the limits on pursuing it. [AnyOf] takes whichever of several is
// cheapest, and [Sequence] takes goals one after another.
package goals
