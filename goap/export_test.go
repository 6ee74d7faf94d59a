package goap

import "github.com/goapher/goapher/internal/plan/search"

// Tune chooses the techniques that p searches with.
func (p *Planner) Tune(tuning search.Tuning) { p.tuning = tuning }
