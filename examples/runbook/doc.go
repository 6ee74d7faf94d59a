// Package runbook holds an example domain file, runbook.yaml, with its scripts and its test. To run it:
//
//	go run ./cmd/goapher run examples/runbook/runbook.yaml
package runbook
