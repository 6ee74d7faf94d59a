package goap_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/goapher/goapher/goap"
)

func ExamplePlanOptions_deadline() {
	planner, err := goap.NewPlanner([]goap.ActionSpec{
		{Name: "both", Cost: 1, Duration: 6 * time.Hour, Effects: goap.Effects{"east": true, "west": true}},
		{Name: "east", Cost: 2, Duration: 4 * time.Hour, Effects: goap.Effects{"east": true}},
		{Name: "west", Cost: 2, Duration: 4 * time.Hour, Effects: goap.Effects{"west": true}},
	})
	if err != nil {
		log.Fatal(err)
	}
	goal := goap.Conditions{"east": true, "west": true}
	plan, err := planner.Plan(context.Background(), nil, goal, goap.PlanOptions{Parallel: 2, MaxMakespan: 5 * time.Hour})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plan, plan.Makespan, plan.Optimal)
	// Output: east → west (cost 4) 4h0m0s true
}

func ExampleActionSpec_costKeys() {
	load := goap.Key[float64]("load")
	planner, err := goap.NewPlanner([]goap.ActionSpec{
		{Name: "buy", Cost: 1, Effects: goap.Effects{"load": goap.Add(1).Max(3)}},
		{
			Name: "drive", Effects: goap.Effects{"home": true},
			CostKeys: []string{"load"}, CostFunc: func(s goap.State) float64 { return 2 + 5*load.Get(s) },
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	plan, err := planner.Plan(context.Background(), nil, goap.Conditions{"home": true, "load": 2}, goap.PlanOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plan)
	// Output: drive → buy → buy (cost 4)
}
