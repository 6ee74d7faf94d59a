package telemetry

import (
	"sync"

	"github.com/goapher/goapher/internal/text/printable"
)

// Names come from users, and sometimes from a model. Each value of a label is a time series that someone pays for.
const (
	maxActions   = 200
	maxResources = 20
	maxLabel     = 80
	// otherLabel is OpenTelemetry's word for a value beyond those that are known.
	otherLabel = "_OTHER"
)

// A vocabulary lets the first few names stand for themselves.
type vocabulary struct {
	limit int

	mu    sync.Mutex
	known map[string]bool
}

func (v *vocabulary) label(name string) string {
	name = printable.Cut(printable.Line(name), maxLabel)
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.known == nil {
		v.known = map[string]bool{}
	}
	if !v.known[name] && len(v.known) == v.limit {
		return otherLabel
	}
	v.known[name] = true
	return name
}
