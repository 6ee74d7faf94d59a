package engine_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/goaptest"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/policy"
	"github.com/goapher/goapher/qos"
)

func TestAWaitHasAsLongToGoAfterTheClockIsSetBack(t *testing.T) {
	hourly := qos.ActionQos{MaxAttempts: 2, Idempotent: true, BackoffInitial: time.Hour}
	once := hourly
	once.MaxAttempts = 1
	patient := func(a *goap.ActionSpec) { a.ReconcileQos, a.CompensateQos = hourly, hourly }
	fails := replies{"a": {goaptest.Fail()}}
	for name, c := range map[string]struct {
		action goap.ActionSpec
		script script
	}{
		"a retry":     {act("a: -> done", under(hourly)), script{Actions: fails}},
		"a replan":    {act("a: -> done", under(once)), script{Actions: fails}},
		"a reconcile": {act("a: -> done", fireOnce, reconcilable, patient), script{Actions: fails, Reconciles: fails}},
		"an undo":     {act("a: -> done", validated, undoable, patient), script{Actions: replies{"a": {goaptest.Reject()}}, Undos: fails}},
	} {
		var journal []event.Entry
		for _, entry := range goaptest.Run(t, scenario(want("done"), c.action), c.script).Story.Journal {
			if journal = append(journal, entry); entry.Event.Kind() == "waiting" {
				break
			}
		}
		began := journal[0].Time
		for _, resume := range []struct{ at, wake time.Duration }{{-24 * time.Hour, -23 * time.Hour}, {time.Minute, time.Hour}} {
			run, err := engine.Fold(journal)
			require.NoError(t, err)
			elapsed := policy.Func(func(p policy.Progress) (string, bool) {
				assert.Zero(t, p.Elapsed, name)
				return "", false
			})
			out := engine.New([]goap.ActionSpec{c.action}, engine.Config{Policy: elapsed}).Step(run, began.Add(resume.at), engine.Proceed{})
			assert.Equal(t, began.Add(resume.wake), out.Wake, name)
		}
	}
}
