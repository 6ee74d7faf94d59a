package server

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/langchain"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/testing/fakellm"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/server/internal/view"
)

const trip = `{"subtasks": [{"id": "route", "title": "Choose a route"}, {"id": "stay", "title": "Find a bed", "done_when": "it has a price"},
	{"id": "sum", "title": "Add it up", "depends_on": ["route", "stay"]}]}`

func modelThat(t *testing.T, replies ...fakellm.Reply) (*langchain.Model, *fakellm.Server) {
	t.Setenv("USE_MOCK_LLM", "")
	provider := fakellm.Start(fakellm.Script(replies...))
	t.Cleanup(provider.Close)
	model, err := langchain.Open(langchain.Settings{Name: "ollama/test", BaseURL: provider.URL})
	require.NoError(t, err)
	return model, provider
}

func (s site) ended(id string) view.Task {
	s.t.Helper()
	require.Eventually(s.t, func() bool {
		run, err := graph.Load(s.t.Context(), s.cfg.Store, id)
		return err == nil && run.Status.Final()
	}, time.Minute, 5*time.Millisecond)
	return s.status(id)
}

func TestADescribedTaskGoesOnAfterARestartWithoutBeingDecomposedAgain(t *testing.T) {
	model, provider := modelThat(t, fakellm.Reply{Text: trip}, fakellm.Reply{Text: `{"passed": true}`})
	s := start(t, Config{Model: model, Manual: true})
	task := call[view.Task](s, submitRoute, `{"title": "Plan a trip", "description": "Three days."}`)
	require.Len(t, task.Subtasks, 3)
	assert.Equal(t, "Add it up", task.Subtasks[2].Title)
	assert.Equal(t, []string{"route", "stay"}, task.Subtasks[2].DependsOn)
	call[step](s, "POST /api/v1/run_next_subtask", "")
	require.NoError(t, s.Shutdown(t.Context()))

	assert.Contains(t, start(t, Config{Store: s.cfg.Store}).status(task.ID).ReadOnly, "MODEL_NAME")
	s = start(t, Config{Model: model, Store: s.cfg.Store})
	s.order(task.ID, "resume", "")
	task = s.ended(task.ID)
	assert.Equal(t, graph.GoalAchieved, task.Status)
	assert.Equal(t, "Three days.", task.Description)
	assert.Len(t, task.State, 3)
	assert.Len(t, provider.Requests(), 1+3*2, "one decomposition, and an answer and a check for each subtask")
}

func TestASubtaskGetsItsRetriesAndNoMore(t *testing.T) {
	model, _ := modelThat(t, fakellm.Reply{Text: trip}, fakellm.Reply{Fault: fakellm.Internal})
	s := start(t, Config{Model: model, SubtaskQos: qos.ActionQos{MaxAttempts: 3, Idempotent: true, BackoffInitial: time.Millisecond}})
	task := s.ended(call[view.Task](s, submitRoute, `{"description": "`+strings.Repeat("Plan a trip. ", 20)+`"}`).ID)
	assert.Equal(t, graph.ActionFailed, task.Status)
	assert.Equal(t, 3, task.Attempts)
	assert.True(t, strings.HasPrefix(task.Title, "Plan a trip.") && len(task.Title) < 90, task.Title)
}

func TestAModelThatDeclinesOrFailsMakesNoTask(t *testing.T) {
	model, _ := modelThat(t, fakellm.Reply{Text: `{"decline": "it is gibberish"}`}, fakellm.Reply{Fault: fakellm.NoModel})
	s := start(t, Config{Model: model})
	s.refuses(http.StatusUnprocessableEntity, "gibberish", submitRoute, `{"title": "asdf"}`)
	s.refuses(http.StatusBadGateway, "could not decompose", submitRoute, `{"title": "Plan a trip"}`)
	assert.Zero(t, s.counts())
}
