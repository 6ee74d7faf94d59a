package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/adapter/langchain"
	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/text/printable"
	"github.com/goapher/goapher/recovery"
)

const mockWarning = "warning: USE_MOCK_LLM is set: no model is asked, and the answers are placeholders"

// model returns the one that the environment names.
func (a *app) model() (*langchain.Model, error) {
	m, err := langchain.Open(langchain.Settings{})
	if err == nil && m.Mock() {
		page{a.stderr}.linef(mockWarning)
	}
	return m, err
}

func (a *app) warnOfMock(dom *domain.Domain) {
	if slices.ContainsFunc(dom.Actions, func(action goap.ActionSpec) bool { return action.Uses[langchain.Calls] > 0 }) {
		_, _ = a.model() // the actions may name models of their own
	}
}

// An embedder is the flag that names a model for comparing errors.
type embedder string

func (e *embedder) attach(cmd *cobra.Command) {
	cmd.Flags().StringVar((*string)(e), "embedder", "", "compare errors by the embeddings of this `MODEL`, such as ollama/nomic-embed-text")
}

func (e embedder) addTo(cfg *recovery.Config) error {
	if e == "" {
		return nil
	}
	m, err := langchain.Open(langchain.Settings{Name: string(e)})
	if err != nil {
		return fmt.Errorf("--embedder: %w", err)
	}
	cfg.Embedder = m
	return nil
}

// A goalRequest is the flag that gives a goal in plain language.
type goalRequest struct {
	request string
	flag    func(name string) bool
}

func (w *goalRequest) attach(cmd *cobra.Command) {
	cmd.Flags().StringVar(&w.request, "ask", "", "replace the goal by what $MODEL_NAME makes of this `REQUEST`")
	w.flag = cmd.Flags().Changed
}

// apply replaces the goal's conditions, and keeps its limits.
func (w *goalRequest) apply(ctx context.Context, a *app, dom *domain.Domain) error {
	if w.flag == nil || !w.flag("ask") {
		return nil
	}
	m, err := a.model()
	if err != nil {
		return fmt.Errorf("--ask: %w", err)
	}
	conditions, err := m.ParseGoal(ctx, w.request, dom.Actions, dom.State)
	if errors.Is(err, langchain.ErrDeclined) {
		a.fail(nil, fmt.Errorf("--ask: %w", err))
		return exitNotReached
	}
	if err != nil {
		return fmt.Errorf("--ask: %w", err)
	}
	page{a.stderr}.linef("goal: %s", printable.Line(conditions.String()))
	old := dom.Goal.Stages()[0][0]
	dom.Goal = goals.GoalSpec{Conditions: conditions, Budget: old.Budget, MaxReplans: old.MaxReplans, Replan: old.Replan}
	return nil
}
