package temporalrun_test

import (
	"bytes"
	"context"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

// A server cannot be given a history. So each of these is replayed like any other, and here its run is handed to a new
// workflow, with the journal and the session that the first release recorded, as it is when a run continues as new.
func TestTheRunsThatWereOpenUnderTheFirstReleaseGoOn(t *testing.T) {
	for id, want := range map[string]string{
		"doubt": "ship", "approval": "ship", "paused": "charge ship", "backoff": "charge ship", "rollback": "undo reserve",
	} {
		t.Run(id, func(t *testing.T) {
			s := newSite(t)
			var mu sync.Mutex
			var calls []string
			note := func(call string) error {
				mu.Lock()
				defer mu.Unlock()
				calls = append(calls, call)
				return nil
			}
			action := func(name, needs, gives string, q qos.ActionQos) goap.ActionSpec {
				return goap.ActionSpec{
					Name: name, Preconditions: goap.Conditions{needs: goap.Present()}, Effects: goap.Effects{gives: true}, Qos: q,
					RequireApproval: name == "ship",
					Execute:         func(context.Context, goap.State) (goap.State, error) { return nil, note(name) },
					Compensate:      func(context.Context, goap.State) error { return note("undo " + name) },
				}
			}
			s.with(action("reserve", "way", "reserved", qos.Retry), action("ship", "paid", "shipped", qos.FireOnce),
				action("charge", "reserved", "paid", qos.ActionQos{MaxAttempts: 2, BackoffInitial: 20 * time.Second}))

			text, err := os.ReadFile("testdata/1-open-" + id + ".json")
			require.NoError(t, err)
			recorded, err := client.HistoryFromJSON(bytes.NewReader(text), client.HistoryJSONOptions{})
			require.NoError(t, err)
			require.NoError(t, s.ContinueFrom(t.Context(), id, recorded))

			result := s.settled(s.Resume(t.Context(), id))
			for !result.Status.Final() {
				decision := map[graph.Status]graph.Decision{graph.InDoubt: graph.Applied, graph.AwaitingApproval: graph.Approved}[result.Status]
				result = s.settled(s.Answer(t.Context(), id, graph.Answer{Question: result.Question, Decision: decision}))
			}
			assert.Equal(t, id != "rollback", result.Status == graph.GoalAchieved, result.Status)
			mu.Lock()
			defer mu.Unlock()
			assert.Equal(t, want, strings.Join(calls, " "))
		})
	}
}
