// Package fault describes how actions go wrong: how often, how slowly, and in what bursts.
//
// A [Model] is written by hand, read from the faults of a domain file, or estimated by tune.Fit. Package tune
// simulates it. [Model.SuccessRates] hands it to the planner.
package fault
