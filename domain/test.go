package domain

import (
	"github.com/goapher/goapher/domain/internal/filetest"
	"github.com/goapher/goapher/goaptest"
)

// A Test is an entry of a file's tests.
type Test struct {
	Name string
	Line int

	keys filetest.Test
}

// Check runs one of the domain's tests, as "goapher test" does: on a simulated clock, and without calling any action
// or any sensor of the file. It reports each failure to t, and returns whether there was none.
func (dom *Domain) Check(t goaptest.T, test Test) bool {
	t.Helper()
	cfg := dom.Config
	if len(dom.sensors) > 0 {
		cfg.Sensors = nil
	}
	s := goaptest.Scenario{Actions: dom.Actions, Goal: dom.Goal, State: dom.State, Config: cfg, StandIns: dom.StandIns}
	return filetest.Check(t, s, test.keys)
}
