package server

import (
	"context"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/recovery"
	"github.com/goapher/goapher/server/internal/view"
)

func TestTheDemoWaitsOneAndTwoSecondsAndRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, began := start(t, Config{}), time.Now()
		task := call[view.Task](s, "POST /api/v1/demo/recovery", "")
		assert.Equal(t, []string{"prepare", "fetch", "summarize"}, task.ExecutionOrder)

		pass(time.Second)
		fetch := s.status(task.ID).Subtasks[1]
		assert.Equal(t, view.Retrying, fetch.Status)
		assert.Equal(t, 1300*time.Millisecond, fetch.NextRetryAt.Sub(began))
		assert.NotEmpty(t, fetch.Attempts[0].Advice)
		assert.Equal(t, view.Summary{InProgress: 1, Total: 1}, s.counts())
		assert.Empty(t, call[artifactPage](s, "GET /api/v1/artifacts", "").Artifacts)
		assert.InDelta(t, 33.33, call[view.Report](s, "POST /api/v1/tasks/"+task.ID+"/generate_artifact", "").Execution.SuccessRate, 0.001)

		pass(5 * time.Second)
		assert.Equal(t, view.Summary{Completed: 1, Total: 1}, s.counts())
		report := call[view.Report](s, "GET /api/v1/artifacts/"+task.ID, "")
		assert.Equal(t, view.ExecutionSummary{
			TotalSubtasks: 3, CompletedSubtasks: 3, SuccessRate: 100, TotalRetries: 2, TotalExecutionTime: 3.75,
		}, report.Execution)
		assert.Equal(t, view.RetryAnalysis{
			TotalRetryingSubtasks: 1, RetryDistribution: map[string]int{"2": 1}, SuccessfulRecoveries: 1,
			BackoffProgression: map[string][]float64{"fetch": {1, 2}},
		}, report.Retries)
		assert.InDelta(t, 0.75, report.Timing.Working, 1e-9)
		assert.Equal(t, []artifact{{report.Metadata, "Recovery demo", "goal_achieved"}}, call[artifactPage](s, "GET /api/v1/artifacts", "").Artifacts)
	})
}

func TestAReplanLeavesFailedAbandonedAndUndoneStepsVisible(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, Config{}, detour())
		id := s.add("detour")
		synctest.Wait()

		task := s.status(id)
		assert.Equal(t, map[string]view.Progress{
			"book": view.Undone, "fly": view.Failed, "taxi": view.Skipped, "drive": view.Completed, "tell": view.Completed,
		}, progress(task))
		assert.Equal(t, []string{"book", "fly", "drive", "tell"}, task.ExecutionOrder)
		book, fly, taxi, tell := task.Subtasks[0], task.Subtasks[1], task.Subtasks[2], task.Subtasks[4]
		assert.True(t, book.Abandoned && fly.Blacklisted && taxi.Abandoned)
		assert.Equal(t, []string{"drive"}, tell.DependsOn)
		assert.Equal(t, 75.0, call[view.Report](s, "GET /api/v1/artifacts/"+id, "").Execution.SuccessRate)

		told := map[string]view.Moment{}
		for _, moment := range call[history](s, "GET /api/v1/tasks/"+id+"/history", "").Moments {
			told[moment.Text] = moment
		}
		assert.Contains(t, told["fly: set aside"].Why, "fog")
		assert.Contains(t, told["undo: book"].Why, "another route")
		assert.Equal(t, []view.Change{{Key: "booked", From: true}}, told["book: undone (0s)"].Changes)
	})
}

func TestAnActionThatComesTwiceIsTwoSubtasks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, Config{}, &domain.Domain{
			Name: "count", Goal: goals.GoalSpec{Conditions: goap.Conditions{"n": 2}},
			Actions: []goap.ActionSpec{{Name: "up", Effects: goap.Effects{"n": goap.Add(1)}, Execute: takes(0, nil)}},
		})
		id := s.add("count")
		synctest.Wait()
		assert.Equal(t, map[string]view.Progress{"up": view.Completed, "up#2": view.Completed}, progress(s.status(id)))
	})
}

func TestTasksAreFilteredSearchedAndPaged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, Config{}, quick(), shop())
		first, doubted, last := s.add("quick"), s.add("shop"), s.add("quick")
		synctest.Wait()
		list := func(query string) (ids []string) {
			page := call[taskPage](s, "GET /api/v1/tasks?"+query, "")
			for _, task := range page.Tasks {
				ids = append(ids, task.ID)
			}
			return append(ids, page.Next)
		}
		assert.Equal(t, []string{last, doubted, doubted}, list("limit=2"))
		assert.Equal(t, []string{first, ""}, list("limit=2&after="+doubted))
		assert.Equal(t, []string{doubted, ""}, list("status=suspended,no_plan"))
		assert.Equal(t, []string{last, first, ""}, list("domain=quick&status=goal_achieved"))
		assert.Equal(t, []string{doubted, ""}, list("q=SHOP"))
		assert.Equal(t, []string{first, ""}, list("q="+first[2:]))
		for query, mention := range map[string]string{"status=done": "one of", "limit=0": ">= 1", "after=x": "no such task", "staus=failed": "unknown query"} {
			s.refuses(http.StatusUnprocessableEntity, mention, "GET /api/v1/tasks?"+query, "")
		}
	})
}

func TestSecretsInTheStateReachTheActionButNoAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var seen any
		d := chain("login", goap.ActionSpec{Name: "a", Execute: func(_ context.Context, state goap.State) (goap.State, error) {
			seen = state["password"]
			return nil, nil
		}})
		d.State = goap.State{"password": "hunter2"}
		s := start(t, Config{}, d)
		id := s.add("login")
		synctest.Wait()
		assert.Equal(t, "hunter2", seen)
		for _, path := range []string{"info", "task_status/" + id, "tasks/" + id + "/history"} {
			body := s.send("GET /api/v1/"+path, "").Body.String()
			assert.Contains(t, body, "[MASKED]")
			assert.NotContains(t, body, "hunter2")
		}
	})
}

func TestRecoverDiagnosesAndCounts(t *testing.T) {
	s := start(t, Config{Store: graph.NewMemoryStore()})
	d := call[recovery.Diagnosis](s, "POST /recover", `{"error_message": "No module named flask", "tool_name": "bash"}`)
	require.True(t, d.Matched)
	assert.NotEmpty(t, d.Advice)
	assert.Equal(t, map[recovery.Category]int{d.Category: 1}, call[recovery.Stats](s, "GET /stats", "").ByCategory)
	s.refuses(http.StatusUnprocessableEntity, "is empty", "POST /recover", `{"error_message": " "}`)
}
