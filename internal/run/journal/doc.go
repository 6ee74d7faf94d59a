// Package journal is the read model of a run: what its journal shows to have happened, and when.
//
// Results, pictures, the server's tasks and reports, the progress display and telemetry are all projections of one
// [View], so they cannot disagree. What the rules need in order to go on is the engine's own fold.
package journal
