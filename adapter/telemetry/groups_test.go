package telemetry_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

func TestMetricsShowAGroupsBreakerWaitsAndDetours(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, store, down := newLab(t), qos.NewGroupStore(), errors.New("down")
		stop, err := l.ObserveGroups(store)
		require.NoError(t, err)
		defer stop()
		cards, bank := failing("cards", "paid", down, down), failing("bank", "paid")
		cards.Group, cards.Qos, bank.Cost = "cards", qos.Retry, 5
		cfg := graph.Config{GroupStore: store, Groups: map[string]qos.GroupQos{
			"cards": {Rate: qos.Rate{Calls: 1, Per: time.Second}, Breaker: qos.Breaker{Failures: 2, Cooldown: time.Hour}},
		}}
		_, err = l.graph(cfg, cards, bank).Invoke(t.Context(), want("paid"), nil)
		require.NoError(t, err)

		assert.Subset(t, l.series(), map[string]float64{
			"group.breaker cards open": 1, "group.breaker cards closed": 0, "group.queued cards": 0,
			"group.calls cards all": 2, "group.calls cards retry": 1, "group.calls cards failed": 2,
			"group.wait cards": 1, "group.detours cards": 1,
		})
		assert.Contains(t, l.tree(), "step cards: its breaker is open")
		assert.Zero(t, l.open())
	})
}
