// Package compile translates actions and goals into the finite-domain task that the search solves.
//
// A [Builder] numbers the keys, values and conditions of the actions once, and gives a [Domain]. A [Request] adds an
// initial state and a goal, and [Request.NewProblem] grounds it: numbers become variables, and soft goals and single-use
// actions are compiled away. Costs are scaled to integers, so that equally cheap plans tie exactly.
package compile
