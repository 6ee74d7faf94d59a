// Package diagnose says why a task has no plan, and warns of likely mistakes in one that may have.
//
// [NoPlan] first chains back from the goal in the delete relaxation. If the goal is reachable there, it lifts one
// restriction after another (the budget, the blacklist, single uses, numeric conditions) until a plan appears, and failing
// that looks for a minimal set of conditions that cannot hold together.
package diagnose
