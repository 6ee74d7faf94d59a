// Package host carries runs on. It decides nothing about them: that is the step function's job.
//
// [Drive] is the one loop around the step function. It has each step's entries stored, tells the listeners, has the
// commands carried out, and waits for the next input. The clock, the store and the way in which a command is carried
// out are its [Driver]'s. There are three: a [Runner]'s, in this process; the simulator's; and Temporal's.
//
// A [Scheduler] drives many stored runs with a few workers. It parks those that wait, and wakes them. The server and
// graph.Worker are both thin layers over it.
package host
