package server

import (
	"context"
	"net/http"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

func TestSecretsAreMaskedAtAnyDepth(t *testing.T) {
	type login struct {
		User  string `json:"user"`
		Token string `json:"token"`
	}
	synctest.Test(t, func(t *testing.T) {
		var seen any
		d := chain("login", goap.ActionSpec{Name: "a", Execute: func(_ context.Context, state goap.State) (goap.State, error) {
			seen = state["dbs"]
			return goap.State{"logins": []login{{"ada", "hunter2"}}}, nil
		}})
		dbs := []any{map[string]any{"host": "db1", "password": "hunter2", "rows": 9007199254740993}}
		d.State = goap.State{"dbs": dbs, "credentials": map[string]any{"old": []string{"hunter2"}}}
		stuck := chain("stuck", goap.ActionSpec{Name: "a"})
		stuck.State = goap.State{"dbs": dbs, "password": "hunter2"}
		stuck.Actions[0].Preconditions = goap.Conditions{"dbs": "none", "password": "other"}
		s := start(t, Config{}, d, stuck)
		id, stuckID := s.add("login"), s.add("stuck")
		synctest.Wait()

		assert.Equal(t, []any{map[string]any{"host": "db1", "password": "hunter2", "rows": 9007199254740993}}, seen)
		for _, path := range []string{"info", "task_status/" + id, "tasks/" + id + "/history"} {
			body := s.send("GET /api/v1/"+path, "").Body.String()
			assert.Contains(t, body, `[{"host":"db1","password":"[MASKED]","rows":9007199254740993}]`, path)
			assert.NotContains(t, body, "hunter2", path)
		}
		assert.Contains(t, s.send("GET /api/v1/task_status/"+id, "").Body.String(), `[{"token":"[MASKED]","user":"ada"}]`)
		for _, path := range []string{"tasks", "task_status/" + stuckID, "tasks/" + stuckID + "/history", "artifacts/" + stuckID} {
			body := s.send("GET /api/v1/"+path, "").Body.String()
			assert.Contains(t, body, "no plan", path)
			assert.NotContains(t, body, "hunter2", path)
		}
	})
}

func TestAValueThatHoldsASecretOfTheDomainIsRefused(t *testing.T) {
	t.Setenv("TOK", "hunter22")
	synctest.Test(t, func(t *testing.T) {
		const file = `{secrets: [TOK], goal: {done: true}, actions: [{name: a, effects: {done: true}, require_approval: true, run: "true"}]}`
		d, err := domain.Parse("d.yaml", []byte(file), domain.Options{})
		require.NoError(t, err)
		s := start(t, Config{}, d)
		id := s.add("d")
		synctest.Wait()

		const mention = "holds the secret ${env.TOK}"
		s.refuses(http.StatusUnprocessableEntity, mention, submitRoute, `{"domain": "d", "state": {"x": ["hunter22"]}}`)
		s.refuses(http.StatusUnprocessableEntity, mention, submitRoute, `{"domain": "d", "goal": {"x": "hunter22"}}`)
		s.refuses(http.StatusUnprocessableEntity, mention, submitRoute, `{"domain": "d", "title": "Rotate hunter22"}`)
		s.refuses(http.StatusUnprocessableEntity, mention, "POST /api/v1/tasks/"+id+"/approve", `{"values": {"x": "hunter22"}}`)
		s.refuses(http.StatusUnprocessableEntity, mention, "POST /api/v1/tasks/"+id+"/deny", `{"reason": "hunter22 is old"}`)
		assert.Equal(t, graph.AwaitingApproval, s.status(id).Status)
		assert.Len(t, call[taskPage](s, "GET /api/v1/tasks", "").Tasks, 1)
	})
}
