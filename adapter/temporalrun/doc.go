// Package temporalrun runs goapher's actions, unchanged, on a Temporal cluster.
//
// A [Worker] serves one set of actions; start as many as you need, on any machines. A [Client] begins runs and steers
// them, with the methods of a graph.Graph, and needs no actions.
//
// Each run is a workflow that drives the same step function as a run in one process. Planning and every call of your
// functions are activities, and waits are durable timers. Events are updates or signals, and a sub-goal is a child
// workflow. Temporal never retries an attempt: a lost worker is an unknown outcome, and the action's QoS says what
// follows.
//
// The workflow records each decision in its history, so a run outlives a change of its actions or its policy, and its
// journal can be read while no worker is up.
package temporalrun
