package goap

import (
	"github.com/goapher/goapher/internal/plan/optimize"
	"github.com/goapher/goapher/internal/plan/search"
)

// Tune chooses the techniques that p searches with.
func (p *Planner) Tune(tuning search.Tuning) { p.tuning = tuning }

// Forgo switches off some of the methods with which p plans for objectives.
func (p *Planner) Forgo(methods optimize.Method) { p.without = methods }
