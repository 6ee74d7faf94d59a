// Package sim drives the step function on a simulated clock, against a [World] that stands in for the actions.
//
// It calls none of an action's functions and never waits, so a run takes microseconds and the
// same input always gives the same journal. Packages goaptest and tune differ only in their worlds.
package sim
