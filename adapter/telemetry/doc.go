// Package telemetry turns the journals of runs into OpenTelemetry spans and metrics.
//
// Make an [Observer] with [New], add its Listen method to the Listeners of a graph.Config, and pass the actions through
// [Observer.Wrap], so that their contexts carry their spans. It works the same in one process and on Temporal.
//
// The state is never exported, and what looks like a secret in an error is masked.
package telemetry
