// Package admission decides which calls to a provider may begin: by its rate limit, its bulkhead, its circuit breaker and
// its retry budget.
//
// All that is known of one group is a [State], and [State.Apply] is the only thing that changes it. It has no clock and no
// I/O, so a [Backend] can keep it in memory, in a database, in a workflow or in a simulation. Its size does not grow with
// the number of callers that wait.
//
// No operation blocks or calls back. A caller that is refused gets a ticket, which keeps its place in the queue, and a time
// at which to ask again. So it can wait anywhere, parked in a store for one.
package admission
