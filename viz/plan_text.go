package viz

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/goapher/goapher/internal/plan/plantext"
	"github.com/goapher/goapher/internal/text/printable"
)

// describePlan writes the groups in waves: those of one wave depend only on earlier waves.
func (d *Diagram) describePlan(plan foldedPlan, first int) {
	waves, order, width := make([]int, len(plan.groups)), make([]int, len(plan.groups)), 0
	for i, g := range plan.groups {
		for _, earlier := range g.After {
			waves[i] = max(waves[i], waves[earlier]+1)
		}
		order[i], width = i, max(width, printable.Width(caption(g.Name)))
	}
	slices.SortStableFunc(order, func(a, b int) int { return waves[a] - waves[b] })

	for at, i := range order {
		g := plan.groups[i]
		opens := at == 0 || waves[order[at-1]] != waves[i]
		closes := at == len(order)-1 || waves[order[at+1]] != waves[i]
		line := fmt.Sprintf("%s %2d. %s  cost %s", bracket(opens, closes), first+i, printable.Pad(caption(g.Name), width), printable.Amount(g.Cost))
		if len(g.After) > 0 {
			numbers := make([]string, len(g.After))
			for j, earlier := range g.After {
				numbers[j] = strconv.Itoa(first + earlier)
			}
			line += ", after " + strings.Join(numbers, " ")
		}
		if plan.critical[i] {
			line += ", critical"
		}
		d.text = append(d.text, line)

		margin := "│       "
		if closes {
			margin = "        "
		}
		for _, branch := range plantext.Branches(plan.Plan, g.Steps[0]) {
			d.text = append(d.text, margin+branch)
		}
	}
}

func bracket(opens, closes bool) string {
	switch {
	case opens && closes:
		return "─"
	case opens:
		return "┌"
	case closes:
		return "└"
	}
	return "│"
}
