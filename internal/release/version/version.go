// Package version says which goapher a program was built with.
package version

import (
	"cmp"
	"runtime/debug"
)

const module = "github.com/goapher/goapher"

// String returns what the go command stamped into the binary, or "(devel)".
func String() string {
	const unknown = "(devel)"
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return unknown
	}
	for _, m := range append(info.Deps, &info.Main) {
		if m.Path == module {
			return cmp.Or(m.Version, unknown)
		}
	}
	return unknown
}
