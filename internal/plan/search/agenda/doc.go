// Package agenda finds and improves plans by local search, where a search of states would drown in the orders of steps:
// routes, deliveries, packing.
//
// An agenda lists what a plan's steps are for, such as "the parcel is in the van". Carrying it out makes each of those
// hold in turn, by the steps that look cheapest then (means-ends analysis), and so finds anew the steps that merely lead
// from one to the next, such as driving. A small change to an agenda thus gives a whole plan, in microseconds.
//
// It is incomplete, and proves nothing. Its chance comes from a fixed seed, and its arithmetic is the same on every machine.
package agenda
