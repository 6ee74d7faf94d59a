package work_test

import (
	"context"
	"fmt"

	"github.com/goapher/goapher/internal/plan/search/work"
)

func ExampleMeter() {
	meter := work.NewMeter(context.Background(), 1024)
	meter.Spend(60)
	fmt.Println(meter.Before(100), meter.Before(50))
	meter.Hold(2048)
	fmt.Println(meter.Halted())
	// Output:
	// true false
	// true
}
