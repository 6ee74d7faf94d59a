// Package policy holds termination policies: limits that end a run before it has reached its goal.
//
// A run asks its policy before every attempt, retries included, and before every wait. A policy never interrupts
// an attempt, and never stops an undo. Combine policies with [FirstOf] and [AllOf], and write your own with [Func].
package policy
