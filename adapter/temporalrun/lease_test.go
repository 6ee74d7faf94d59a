package temporalrun_test

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/goapher/goapher/adapter/temporalrun"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/qos"
)

const heartbeat = "RecordActivityTaskHeartbeat"

func TestAWorkerThatIsCutOffStopsItsAttemptBeforeTheServerGivesItUp(t *testing.T) {
	var beats atomic.Int64
	pay, _, _ := held(step("pay"))
	pay.Qos = qos.FireOnce
	s := newSite(t).troubled(heartbeat, func(ctx context.Context) error {
		if beats.Add(1) > 1 {
			<-ctx.Done()
		}
		return ctx.Err()
	})
	s.serve([]goap.ActionSpec{pay}, graph.Config{}, temporalrun.WorkerOptions{LostAfter: 6 * time.Second})

	run := s.invoke(want("pay"), nil)
	assert.Equal(t, graph.InDoubt, run.Status)
	assert.Equal(t, "pay may have happened: its worker lost touch with the server", run.Reason)
}

func TestAnUnsafeAttemptThatTheServerNoLongerKnowsIsNotBegun(t *testing.T) {
	var beats atomic.Int64
	pay, began, release := held(step("pay"))
	pay.Qos = qos.FireOnce
	release()
	s := newSite(t).troubled(heartbeat, func(context.Context) error {
		if beats.Add(1) == 1 {
			return status.Error(codes.NotFound, "the activity has timed out")
		}
		return nil
	})

	run := s.with(pay).invoke(want("pay"), nil)
	assert.Equal(t, graph.GoalAchieved, run.Status)
	assert.Equal(t, event.OutcomeSkipped, eventsOf[event.AttemptFinished](s, run.ID)[0].Outcome)
	assert.Len(t, began, 1)
}
