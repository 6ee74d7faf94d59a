// Package tuning holds report.yaml, a domain file with faults and tests. Try it with goapher test, goapher simulate
// and goapher tune.
package tuning
