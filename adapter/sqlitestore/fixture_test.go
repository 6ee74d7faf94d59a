package sqlitestore_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/saga"
)

type parcel struct {
	Grams int64
	Sent  time.Time
}

const parcelKey = goap.Key[parcel]("parcel")

var box = parcel{Grams: 1<<60 + 1, Sent: time.Date(2026, 12, 25, 0, 0, 0, 0, time.UTC)}

// shop returns the graph of the fixtures. Its payment fails with what pay returns.
func shop(t *testing.T, store graph.Store, pay func(context.Context) error) *graph.Graph {
	g, err := graph.New([]goap.ActionSpec{{
		Name: "pack", Effects: goap.Effects{"parcel": goap.Produced(), "boxes": goap.Add(-1)}, Uses: goap.Resources{"usd": 0.25},
		Execute:    func(context.Context, goap.State) (goap.State, error) { return goap.State{"parcel": box}, nil },
		Compensate: func(context.Context, goap.State) error { return nil },
	}, {
		Name: "pay", Preconditions: goap.Conditions{"parcel": goap.Present()}, Effects: goap.Effects{"done": true},
		Qos: qos.ActionQos{MaxAttempts: 2, BackoffInitial: time.Hour}, RequireApproval: true,
		Execute: func(ctx context.Context, _ goap.State) (goap.State, error) { return nil, pay(ctx) },
	}}, graph.Config{Store: store})
	require.NoError(t, err)
	return g
}

// Each file in testdata was written by the release that brought in its format, and must never be changed.
func TestADatabaseOfEveryFormatOpensWhole(t *testing.T) {
	files, err := filepath.Glob("testdata/*.db")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { checkFixture(t, file) })
		})
	}
}

func checkFixture(t *testing.T, file string) {
	ctx, dir := t.Context(), t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata")))
	store := open(t, filepath.Join(dir, filepath.Base(file)))

	text, err := os.ReadFile(strings.TrimSuffix(file, ".db") + ".json")
	require.NoError(t, err)
	var then []*graph.Result
	require.NoError(t, json.Unmarshal(text, &then))
	for _, want := range then {
		got, err := graph.Load(ctx, store, want.ID)
		require.NoError(t, err)
		assert.Equal(t, want.Action != "", got.Question != "", "a run that asks something has a question id")
		assert.Equal(t, want.Status == graph.Paused, got.PauseCause != "", "a paused run has a cause")
		want.Question, want.PauseCause = got.Question, got.PauseCause
		assert.JSONEq(t, encode(t, want), encode(t, got))
	}
	found, err := store.Search(ctx, graph.Query{Text: "BUSY WITH", FailedAction: "pay"})
	require.NoError(t, err)
	require.Len(t, found, 1)
	assert.Equal(t, "waiting", found[0].ID)

	var key string
	g := shop(t, store, func(ctx context.Context) error { key = graph.CallFrom(ctx).IdempotencyKey; return nil })
	waited, err := g.Resume(ctx, "waiting")
	require.NoError(t, err)
	assert.Equal(t, box, parcelKey.Get(waited.State))
	assert.Equal(t, "busy with "+key, waited.Attempts[1].Error, "the idempotency key has changed")
	_, err = g.Approve(ctx, "awaiting approval", nil)
	assert.NoError(t, err)
	_, err = g.Resolve(ctx, "in doubt", graph.Resolution{Applied: true})
	assert.NoError(t, err)

	trip, err := store.OpenSaga(ctx, "trip")
	require.NoError(t, err)
	steps, err := trip.Load(ctx)
	require.NoError(t, err)
	assert.Equal(t, map[string]any{"id": "B1"}, steps[0].Result)
}

// TestWriteAFixture makes the fixture of a new format: NEW_FIXTURE=testdata/format2 go test -run WriteAFixture.
func TestWriteAFixture(t *testing.T) {
	base := os.Getenv("NEW_FIXTURE")
	if base == "" {
		base = filepath.Join(t.TempDir(), "format")
	}
	require.NoFileExists(t, base+".db")
	synctest.Test(t, func(t *testing.T) {
		ctx, store := t.Context(), open(t, base+".db")
		var results []*graph.Result
		for _, id := range []string{"achieved", "rolled back", "waiting", "in doubt", "awaiting approval"} {
			g := shop(t, store, func(ctx context.Context) error {
				return map[string]error{
					"rolled back": errors.New("declined"), "in doubt": context.DeadlineExceeded,
					"waiting": qos.NotApplied(errors.New("busy with " + graph.CallFrom(ctx).IdempotencyKey)),
				}[id]
			})
			result, _ := g.Invoke(ctx, done, goap.State{"boxes": 3}, graph.RunOptions{ID: id, Name: "shop"})
			if id != "awaiting approval" {
				impatient, cancel := context.WithTimeout(ctx, time.Minute)
				result, _ = g.Approve(impatient, id, goap.State{"by": "the clerk"})
				cancel()
			}
			results = append(results, result)
		}
		require.NoError(t, os.WriteFile(base+".json", []byte(encode(t, results)+"\n"), 0o600))

		trip, err := store.OpenSaga(ctx, "trip")
		require.NoError(t, err)
		booking := saga.Step{ID: 1, Call: saga.Call{Action: "book"}, Status: saga.Completed, Result: map[string]any{"id": "B1"}}
		require.NoError(t, trip.Save(ctx, booking))
	})
	require.NoError(t, os.RemoveAll(base+".db-owners"))
}

func encode(t *testing.T, value any) string {
	text, err := json.MarshalIndent(value, "", "  ")
	require.NoError(t, err)
	return string(text)
}
