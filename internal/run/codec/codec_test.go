package codec_test

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/codec"
)

// chain returns the plan of steps from first up to end. Where it is ordered, each step follows the one before.
func chain(first, end int, ordered bool) event.Planned {
	planned := event.Planned{Cause: event.CauseRoutine, Ordered: ordered}
	for i := first; i < end; i++ {
		step := event.PlanStep{Action: "step" + strconv.Itoa(i), Cost: 1}
		if ordered && i > first {
			step.After = []int{i - first - 1}
		}
		planned.Steps = append(planned.Steps, step)
	}
	return planned
}

// roundTrip checks that plans come back as they were, and returns how many bytes they took.
func roundTrip(t *testing.T, plans []event.Planned) (size int) {
	var encoder, decoder codec.Codec
	for _, planned := range plans {
		data, _, err := encoder.Encode(event.Entry{Event: planned})
		require.NoError(t, err)
		entry, err := decoder.Decode(data)
		require.NoError(t, err)
		require.Equal(t, planned, entry.Event)
		size += len(data)
	}
	return size
}

func TestTenTimesTheReplansTakeAboutTenTimesTheRoom(t *testing.T) {
	for _, ordered := range []bool{false, true} {
		size := func(steps int) float64 {
			var plans []event.Planned
			for first := range steps {
				plans = append(plans, chain(first, steps, ordered))
			}
			return float64(roundTrip(t, plans))
		}
		assert.InDelta(t, 10, size(500)/size(50), 1)
	}
}

func TestPlansComeBackWholeHoweverTheyChange(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var plans []event.Planned
	for range 2000 {
		planned := chain(r.IntN(20), 30+r.IntN(2), r.IntN(4) > 0)
		switch i := 1 + r.IntN(len(planned.Steps)-1); r.IntN(4) {
		case 0:
			planned.Steps[i].Cost = 2
		case 1:
			planned.Steps[i].After = []int{r.IntN(i)}
		}
		plans = append(plans, planned)
	}
	roundTrip(t, plans)
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"shared":9,"entry":{"kind":"planned","data":{"steps":[]}}}`)
	f.Add(`{"shared":99,"entry":{"kind":"planned","data":{}}}`)
	f.Add(`{"shared":1,"entry":{"kind":"started","data":{}}}`)
	f.Add(`{"shared":0}`)
	f.Fuzz(func(t *testing.T, text string) {
		decoder := codec.After([]event.Entry{{Event: chain(0, 10, true)}})
		if entry, err := decoder.Decode([]byte(text)); err == nil {
			assert.NotNil(t, entry.Event)
		}
	})
}
