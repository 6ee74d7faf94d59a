package server

import (
	"context"
	"net/http"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

func TestASubtaskOfATemplateHasItsDescriptionAndFollowsOnlyItsOwnItem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		each := []goap.Variable{{Name: "host", List: "hosts"}}
		s := start(t, Config{}, &domain.Domain{
			Name: "fleet", Goal: goals.GoalSpec{Conditions: goap.Conditions{"hosts.*.ok": true}}, Config: graph.Config{Parallel: 2},
			State: goap.State{"hosts": []string{"a", "b/c"}},
			Actions: []goap.ActionSpec{
				{
					Name: "probe", Description: "Asks the host.", ForEach: each, Effects: goap.Effects{"host.ok": goap.Outcomes(true, false)},
					Execute: func(ctx context.Context, _ goap.State) (goap.State, error) {
						return goap.State{"host.ok": graph.ItemsFrom(ctx)["host"].ID == "a"}, nil
					},
				},
				{
					Name: "mend", ForEach: each, Preconditions: goap.Conditions{"host.ok": false}, Effects: goap.Effects{"host.ok": true},
					Execute: takes(0, nil),
				},
			},
		})
		id := s.add("fleet")
		synctest.Wait()
		task := s.status(id)
		assert.Equal(t, graph.GoalAchieved, task.Status)
		probe, mend := task.Subtasks[1], task.Subtasks[2]
		assert.Equal(t, []any{"probe/b/c", "probe", "Asks the host.", goap.State{"hosts.b/c.ok": true}},
			[]any{probe.ID, probe.Template, probe.Description, probe.Assumes})
		assert.Equal(t, []string{"probe/b/c"}, mend.DependsOn)
	})
}

func TestASubmissionWithABadListIsRefusedByName(t *testing.T) {
	upgrade := goap.ActionSpec{
		Name: "upgrade", ForEach: []goap.Variable{{Name: "host", List: "hosts"}}, Effects: goap.Effects{"host.ok": true}, Execute: takes(0, nil),
	}
	s := start(t, Config{}, &domain.Domain{
		Name: "fleet", Goal: goals.GoalSpec{Conditions: goap.Conditions{"hosts.*.ok": true}}, Actions: []goap.ActionSpec{upgrade},
	})
	s.refuses(http.StatusUnprocessableEntity, "the same id", submitRoute, `{"domain": "fleet", "state": {"hosts": ["a", "a"]}}`)
	assert.Zero(t, s.counts())
}
