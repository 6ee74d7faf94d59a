// Package scheduling gives start times to a fixed set of jobs, under precedences, a number of places, groups with a
// concurrency, and counters with a capacity. This is resource-constrained project scheduling, of which the job shop is a case.
//
// An order of the jobs stands for a schedule: a [Timeline] starts each as soon as it can once the one before has started,
// as a run does. [Problem.Shorten] looks for a good order, and [Problem.LowerBound] and [Problem.Fit] prove what none can reach.
package scheduling
