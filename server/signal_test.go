package server

import (
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/server/internal/view"
)

func parcel(t *testing.T) *domain.Domain {
	d, err := domain.Parse("parcel", []byte(`
inputs: {properties: {kg: {type: number}}}
goal: {signed: true}
actions:
  - {name: pickup, cost: 1, effects: {gone: true}, await: {event: pickup, timeout: 1m}}
  - {name: courier, cost: 9, effects: {gone: true}, sleep: 1s}
  - name: sign
    cost: 1
    preconditions: {gone: true}
    effects: {signed: true}
    approval: {timeout: 1m, inputs: {required: [by], properties: {by: {type: string}}}}
    await: signed`), domain.Options{})
	require.NoError(t, err)
	return d
}

func TestATaskSaysWhatItWaitsForAndTakesThatEvent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, Config{}, parcel(t))
		s.refuses(http.StatusUnprocessableEntity, "its inputs are kg", submitRoute, `{"domain": "parcel", "state": {"gone": true}}`)
		id := s.add("parcel")
		synctest.Wait()
		task := s.status(id)
		assert.Equal(t, []view.Wait{{
			Action: "pickup", Kind: "event", Event: "pickup", Signal: "/api/v1/tasks/" + id + "/signal", Until: time.Now().Add(time.Minute).UTC(),
		}}, task.Waits)
		assert.Equal(t, map[string]view.Progress{"pickup": view.Waiting, "sign": view.Pending}, progress(task))
		assert.Equal(t, 1, s.counts().Suspended)
		assert.Equal(t, 1, s.counts().Waiting)

		route := "POST " + task.Waits[0].Signal
		s.refuses(http.StatusNotFound, "no such task", "POST /api/v1/tasks/x/signal", `{"event": "pickup"}`)
		s.refuses(http.StatusUnprocessableEntity, "did you mean", route, `{"event": "pickip"}`)
		s.refuses(http.StatusRequestEntityTooLarge, "the limit is", route, `{"event": "pickup", "values": {"a": "`+strings.Repeat("x", 300<<10)+`"}}`)
		s.order(id, "signal", `{"event": "signed"}`)
		task = s.order(id, "signal", `{"event": "pickup", "event_id": "e1", "values": {"van": 7}}`)
		assert.Equal(t, []any{graph.AwaitingApproval, goap.State{"gone": true, "van": 7}}, []any{task.Status, task.State})
		assert.Contains(t, string(task.Inputs), `"by"`)

		s.refuses(http.StatusUnprocessableEntity, "by", "POST /api/v1/tasks/"+id+"/approve", "")
		assert.Equal(t, graph.GoalAchieved, s.order(id, "approve", `{"values": {"by": "me"}}`).Status)
		s.refuses(http.StatusConflict, "has ended", route, `{"event": "pickup"}`)
		s.order(id, "signal", `{"event": "pickup", "event_id": "e1"}`)
	})
}

func TestTimeoutsFireAfterARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := openStore(t)
		s := start(t, Config{Store: store}, parcel(t))
		id := s.add("parcel")
		synctest.Wait()
		require.NoError(t, s.Shutdown(t.Context()))

		s = start(t, Config{Store: store}, parcel(t))
		pass(time.Minute + time.Second)
		assert.Equal(t, graph.AwaitingApproval, s.status(id).Status)
		pass(time.Minute)
		assert.Contains(t, s.status(id).Reason, "there was no answer within 1m")
	})
}
