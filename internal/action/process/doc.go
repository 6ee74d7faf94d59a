// Package process runs a command so that it can be stopped with everything it started.
//
// Start at [NewWorkspace] and [Workspace.Run]. It knows nothing of actions or state: it reports how the command ended
// and the last it said.
package process
