//go:build !unix

package postgrestest

import "os/exec"

func dropRoot(*exec.Cmd, string) error { return nil }
