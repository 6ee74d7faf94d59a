// Package goap describes actions by what they need, do and cost, and finds the
// cheapest sequence of them that reaches a goal.
//
// Start with [ActionSpec] and [NewPlanner], which checks and compiles the
// actions once. [Planner.Plan] then gives one of three answers: a [Plan], a
// [*NoPlanError] that proves that there is none and says why, or
// [ErrSearchLimit].
//
// The world is a [State]: a map from keys to values. [Conditions] ask for
// literals or a [Predicate]; [Effects] write literals, an [Increment] or a
// value that is only known at run time ([Produced]). A missing key equals false
// and 0, and numbers compare by value whatever their Go type. Keys that no
// condition mentions are payload: the planner never looks at them.
//
// This package only plans. Package graph runs the plans.
package goap
