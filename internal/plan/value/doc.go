// Package value is what the planner can see of a Go value, and the conditions and increments on one. Package goap
// wraps these types for its users, and documents what they mean.
package value
