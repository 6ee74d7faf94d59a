package server

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/server/internal/view"
)

func TestASubtaskHasItsSlotInTheSchedule(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, Config{}, &domain.Domain{
			Name: "bake", Goal: goals.GoalSpec{Conditions: goap.Conditions{"baked": true}},
			Actions: []goap.ActionSpec{
				{Name: "knead", Duration: time.Minute, Effects: goap.Effects{"dough": true}, Execute: takes(0, nil)},
				{Name: "bake", Duration: time.Hour, Preconditions: goap.Conditions{"dough": true}, Effects: goap.Effects{"baked": true}, Execute: takes(0, nil)},
			},
		})
		id := s.add("bake")
		synctest.Wait()
		assert.Equal(t, &view.Slot{Start: 60, End: 3660}, s.status(id).Subtasks[1].Slot)
	})
}
