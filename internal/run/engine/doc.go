// Package engine holds the rules of a run, and nothing else does.
//
// [Rules.Step] takes a [Run], the time and one [Input], and returns the journal entries that follow and the
// [Command] values to carry out. It has no clock, goroutine or I/O, and its only randomness comes from the run's seed.
// A driver stores the entries, all or none, then carries out the commands and feeds each answer back as an input.
// The in-process runner, the simulator and Temporal are such drivers.
//
// Deciding and remembering are kept apart. Step changes what a run must remember only by emitting an event, which
// [Run.Apply] folds into the run. Apply needs neither the actions nor the policy, so a journal opens the same
// whatever has become of them. What Step keeps besides, such as which commands are out, is a [session]; losing it
// in a crash costs at most a repeated plan or sensor reading.
//
// Step decides from where the run stands, not from the input that woke it. Resuming is therefore no special case:
// fold the journal, and step.
//
// The files in testdata/transcripts are the specification: each states the rules of one topic, input by input.
package engine
