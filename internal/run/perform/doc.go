// Package perform carries out the step function's commands by calling the planner and the user's functions.
//
// It takes no decisions. It bounds each call, catches its panics, and turns what came of it into an input.
package perform
