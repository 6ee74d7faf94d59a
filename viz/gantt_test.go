package viz_test

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/viz"
)

func scheduled(slots ...goap.Slot) *goap.Plan {
	plan := &goap.Plan{Schedule: slots}
	for _, slot := range slots {
		plan.Steps, plan.Makespan = append(plan.Steps, goap.Step{Action: slot.Action}), max(plan.Makespan, slot.End)
	}
	return plan
}

func TestAGanttChartPutsStagesOneAfterAnother(t *testing.T) {
	first := scheduled(goap.Slot{Action: "short", End: time.Minute}, goap.Slot{Action: "long", End: 3 * time.Minute})
	first.Schedule[0].Start = time.Second
	g := viz.NewGantt(first, &goap.Plan{}, scheduled(goap.Slot{Action: "last", End: time.Minute}))
	assert.Equal(t, `schedule: 3 steps in 4m
short │░░░░░░░░░░                              │ 1s to 1m
long  │██████████████████████████████          │ 0s to 3m
last  │                              ██████████│ 3m to 4m
█ critical path  ░ other steps
`, g.Text())
	assert.Nil(t, viz.NewGantt(&goap.Plan{Steps: first.Steps}), "there is no schedule")
}

func TestALongScheduleHasARowForEachPlaceOfAGroup(t *testing.T) {
	var slots []goap.Slot
	for i := range 60 {
		start := time.Duration(i/2) * time.Minute
		slots = append(slots, goap.Slot{Action: fmt.Sprint("bake", i), Start: start, End: start + time.Minute, Group: "oven"})
	}
	assert.Equal(t, 2, strings.Count(viz.NewGantt(scheduled(slots...)).Text(), "│ 30 steps\n"))
}

func TestNamesStayTextInAGanttChart(t *testing.T) {
	g := viz.NewGantt(scheduled(goap.Slot{Action: "<b>: #1;\nclick", End: time.Hour}))
	require.NoError(t, xml.Unmarshal([]byte(g.SVG()), new(struct{})))
	assert.NotContains(t, g.SVG(), "<b>")
	assert.Regexp(t, `\n  1\. [\w ]+ :crit, s1, 2001-01-01T00:00:00.000, 2001-01-01T01:00:00.000\n$`, g.Mermaid())
}
