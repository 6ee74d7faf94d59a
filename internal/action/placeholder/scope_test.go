package placeholder

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
)

func TestAPlaceholderReachesIntoAValue(t *testing.T) {
	values := &Scope{State: goap.State{
		"booking": map[string]any{"id": "B1", "seats": []any{"4A", "4B"}, "paid": false, "city": "inner"}, "booking.city": "Oslo",
	}}
	fill := func(text string) (string, error) {
		parsed, err := Parse(text)
		require.NoError(t, err)
		return values.Fill(parsed)
	}
	text, err := fill("${state.booking.id} ${state.booking.seats.1} ${state.booking.paid} ${state.booking.city}")
	require.NoError(t, err)
	assert.Equal(t, "B1 4B false Oslo", text)

	for _, missing := range []string{"${state.booking.seats.2}", "${state.booking.id.x}", "${state.hotel.id}"} {
		_, err := fill(missing)
		assert.ErrorContains(t, err, missing)
	}
}
