package journal

import "github.com/goapher/goapher/goals"

// Goal is a goal as a run's first entry has it, from which another run can begin.
type Goal [][]goals.GoalSpec

// Stages makes it a [goals.Goal].
func (g Goal) Stages() [][]goals.GoalSpec { return g }
