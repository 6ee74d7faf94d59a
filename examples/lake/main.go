// Lake crosses a frozen lake on which a step goes sideways two times in three. Each step is an action whose outcome is
// where it ends, with its chances. The planner finds the way that is least likely to end in a hole, which is not the
// shortest, and the runs succeed as often as it says.
package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

// A lake is a square of ice (.) and holes (O), row by row. The way is from its first cell to its last.
type lake struct {
	side  int
	cells string
}

func small() lake { return lake{4, "...." + ".O.O" + "...O" + "O..."} }

// ends returns where a step in a direction may end: straight ahead, or to either side. The shore stops it.
func (l lake) ends(cell, direction int) (cells []int) {
	for turn := range 3 {
		move := [...][2]int{{-1, 0}, {0, 1}, {1, 0}, {0, -1}}[(direction+3+turn)%4]
		row, column := min(max(cell/l.side+move[0], 0), l.side-1), min(max(cell%l.side+move[1], 0), l.side-1)
		cells = append(cells, row*l.side+column)
	}
	return cells
}

func (l lake) actions(luck *rand.Rand) (actions []goap.ActionSpec) {
	for cell := range len(l.cells) - 1 {
		for direction, name := range []string{"north", "east", "south", "west"} {
			if l.cells[cell] == 'O' {
				break
			}
			ends, chances := l.ends(cell, direction), map[int]float64{}
			for _, end := range ends {
				chances[end] += 1.0 / 3
			}
			actions = append(actions, goap.ActionSpec{
				Name: fmt.Sprint(name, "_from_", cell), Cost: 1,
				Preconditions: goap.Conditions{"at": cell}, Effects: goap.Effects{"at": goap.Chances(chances)},
				Execute: func(context.Context, goap.State) (goap.State, error) {
					return goap.State{"at": ends[luck.IntN(3)]}, nil
				},
			})
		}
	}
	return actions
}

// cross returns the first plan, and the share of some runs that get across.
func (l lake) cross(ctx context.Context, runs int) (plan *goap.Plan, share float64, err error) {
	actions := l.actions(rand.New(rand.NewPCG(1, 1)))
	start, goal := goap.State{"at": 0}, goap.Conditions{"at": len(l.cells) - 1}
	planner, err := goap.NewPlanner(actions)
	if err != nil {
		return nil, 0, err
	}
	if plan, err = planner.Plan(ctx, start, goal, goap.PlanOptions{}); err != nil {
		return nil, 0, err
	}
	g, err := graph.New(actions, graph.Config{})
	if err != nil {
		return nil, 0, err
	}
	// To slip back to a cell counts as a replan, and the safest way does that a lot.
	across := goals.GoalSpec{Conditions: goal, MaxReplans: 100_000}
	for range runs {
		if result, err := g.Invoke(ctx, across, start); result == nil {
			return nil, 0, err
		} else if result.Status == graph.GoalAchieved {
			share += 1 / float64(runs)
		}
	}
	return plan, share, nil
}

func main() {
	plan, share, err := small().cross(context.Background(), 200)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("the first step is %s\n", plan.Steps[0].Action)
	fmt.Printf("the planner expects %.1f%% to get across, in %.1f steps a run\n", 100*plan.SuccessChance, plan.ExpectedCost)
	fmt.Printf("of 200 runs, %.1f%% did\n", 100*share)
}
