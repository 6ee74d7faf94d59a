// Package causal analyses a finished plan: its causal links, which say why each step is there, and the partial order that
// is left when the steps are deordered.
package causal
