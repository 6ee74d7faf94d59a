package knapsack_test

import (
	"context"
	"fmt"

	"github.com/goapher/goapher/internal/plan/search/knapsack"
	"github.com/goapher/goapher/internal/plan/search/work"
)

// Three parcels go by van for 1 or by courier for 3. The van has room for 5 kg.
func Example() {
	p := knapsack.Problem{Groups: make([][]knapsack.Option, 3), Limits: []float64{5}}
	for parcel, kg := range []float64{4, 2, 3} {
		p.Add(parcel, knapsack.Option{Cost: 1, Uses: []float64{kg}})
		p.Add(parcel, knapsack.Option{Cost: 3, Uses: []float64{0}})
	}
	meter := work.NewMeter(context.Background(), 1<<20)
	prices := p.Prices([]float64{10}, meter, 1<<20)
	fmt.Printf("%.2f a kilogram: %v\n", prices[0], p.Choose(prices, meter))
	// Output: 0.50 a kilogram: [1 0 0]
}
