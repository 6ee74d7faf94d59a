package goals_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
)

func TestValidateReportsEverythingThatIsWrong(t *testing.T) {
	err := goals.GoalSpec{
		Conditions: goap.Conditions{"doc": []int{1}}, Soft: []goap.SoftGoal{{Name: "tidy", Weight: math.NaN()}},
		Budget: goap.Resources{"usd": -1}, MaxReplans: -2, Replan: "sometimes",
	}.Validate()
	for _, want := range []string{"doc", "tidy", "usd", "MaxReplans", "sometimes"} {
		assert.ErrorContains(t, err, want)
	}
	assert.NoError(t, goals.GoalSpec{MaxReplans: goals.NoReplans}.Validate())
}

func ExampleSequence() {
	built := goals.GoalSpec{Name: "built", Conditions: goap.Conditions{"built": true}}
	mailed := goals.GoalSpec{Name: "mailed", Conditions: goap.Conditions{"mailed": true}}
	posted := goals.GoalSpec{Name: "posted", Conditions: goap.Conditions{"posted": true}}

	fmt.Println(goals.Sequence(built, goals.AnyOf(mailed, posted)).Stages())
	// Output: [[built] [mailed posted]]
}
