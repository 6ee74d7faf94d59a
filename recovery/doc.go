// Package recovery understands a failure, and tells the next attempt what to do differently.
//
// A [Recoverer] turns an error into a [Diagnosis]: a category, a verdict on whether the same call can ever succeed, and
// advice. It needs no model, though it can use one for what its patterns do not know. Use it alone, give it to
// graph.Config for the actions of a run, or put a [Reflector] around an agent's tools, which also retries them, counts
// their failures and keeps the [Summary] of what was tried.
package recovery
