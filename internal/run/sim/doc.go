// Package sim drives the step function on a simulated clock, against a [World] that stands in for the actions.
//
// Sub-goals are nested runs on the same clock, and an [Outside] stands in for the senders of events.
// A run has its groups to itself, unless it is one of a [Fleet].
//
// It calls none of an action's functions but a sub-goal's State, and never waits, so a run takes microseconds and the
// same input always gives the same journal. Packages goaptest and tune differ only in their worlds.
package sim
