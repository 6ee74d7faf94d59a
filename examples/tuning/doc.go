// Package tuning holds report.yaml, a domain file with faults and tests. Try it with goapher test, goapher simulate
// and goapher tune. storm.yaml is for a fleet of runs that share a provider.
package tuning
