// Package saga undoes tool calls, for agents that use no planner.
//
// Tell a [Log] which action undoes which, as [Pair] values. Record each call in it, with [Log.Do] or with
// [Log.Record], [Log.Complete] and [Log.Fail]. When the job cannot be finished, [Log.Rollback] calls the undos,
// dependents first, with arguments taken from what each call returned. Where it is unclear what to undo, it refuses
// rather than cancel the wrong thing.
//
// Several agents may share a log, and be rolled back one at a time. With a [Store], such as package sqlitestore's,
// a log outlives its process.
//
// Runs of package graph need none of this: they undo their steps through Compensate, in the same order.
package saga
