package cli

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/journal"
	"github.com/goapher/goapher/internal/text/suggest"
	"github.com/goapher/goapher/server"
)

// stepCalls is what show --step prints.
type stepCalls struct {
	Action string     `json:"action"`
	Calls  []stepCall `json:"calls"`
}

// A stepCall is an attempt or an undo. Its fields are named as in the server's API.
type stepCall struct {
	Number         int           `json:"number"`
	Undo           bool          `json:"undo,omitempty"`
	Outcome        event.Outcome `json:"outcome"`
	StartedAt      time.Time     `json:"started_at"`
	Duration       float64       `json:"duration"`
	IdempotencyKey string        `json:"idempotency_key"`
	Child          string        `json:"child,omitempty"`
	Items          goap.State    `json:"items,omitempty"`
	Input          goap.State    `json:"input,omitzero"`
	Output         goap.State    `json:"output,omitempty"`
	Error          string        `json:"error,omitempty"`
	Log            string        `json:"log,omitempty"`
}

func (a *app) showReport(entries []event.Entry) error {
	report, err := server.Report(entries)
	if err != nil {
		return err
	}
	a.json = true
	return a.print(report, nil)
}

func (a *app) showStep(entries []event.Entry, action string) error {
	step, err := callsOf(entries, action)
	if err != nil {
		return err
	}
	return a.print(step, func(p page) {
		if len(step.Calls) == 0 {
			p.linef("%s has not been tried", action)
		}
		for _, call := range step.Calls {
			call.write(p, action)
		}
	})
}

// callsOf returns an error for an action that none of the run's plans has.
func callsOf(entries []event.Entry, action string) (stepCalls, error) {
	step, planned := stepCalls{Action: action, Calls: []stepCall{}}, map[string]bool{}
	exchanges, err := journal.Exchanges(entries, action)
	if err != nil {
		return step, err
	}
	for _, span := range journal.Of(entries).Spans {
		switch x := exchanges[span.ID]; {
		case span.Kind == journal.Plan:
			for _, s := range span.Planned.Steps {
				planned[s.Action] = true
			}
		case x != nil && span.Outcome != event.OutcomeSkipped:
			step.Calls = append(step.Calls, callOf(&span, x))
		}
	}
	if !planned[action] {
		return step, suggest.Unknown("step", action, slices.Sorted(maps.Keys(planned)))
	}
	return step, nil
}

func callOf(span *journal.Span, x *journal.Exchange) stepCall {
	call := stepCall{
		Number: span.Number, Undo: span.Kind == journal.Undo, Outcome: span.Outcome, StartedAt: span.Started,
		Duration: span.Took.Seconds(), IdempotencyKey: span.Key, Child: span.Child, Error: span.Message(), Log: span.Log,
	}
	if !call.Undo {
		call.Items, call.Input, call.Output = x.Items, x.Input, x.Output
	} else if call.Outcome == event.OutcomeSucceeded {
		call.Output = x.Undone
	}
	return call
}

func (c stepCall) write(p page, action string) {
	kind := "attempt"
	if c.Undo {
		kind = "undo"
	}
	p.linef("%s: %s %d, begun %s: %s (%.3fs)", action, kind, c.Number, c.StartedAt.Local().Format(time.DateTime),
		strings.ReplaceAll(string(c.Outcome), "_", " "), c.Duration)
	p.linef("  idempotency key: %s", c.IdempotencyKey)
	if c.Child != "" {
		p.linef("  sub-goal: %s", c.Child)
	}
	writeValues(p, "items", c.Items)
	if c.Input == nil && !c.Undo {
		p.linef("  input: as before")
	}
	writeValues(p, "input", c.Input)
	writeValues(p, "output", c.Output)
	writeLines(p, "error", c.Error)
	writeLines(p, "log", c.Log)
}

func writeValues(p page, title string, values goap.State) {
	if len(values) > 0 {
		p.linef("  %s:", title)
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value, _ := json.Marshal(values[key]) // it came from JSON
		p.linef("    %s: %s", key, value)
	}
}

func writeLines(p page, title, text string) {
	if text != "" {
		p.linef("  %s:", title)
	}
	for line := range strings.Lines(text) {
		p.linef("    %s", strings.TrimSuffix(line, "\n"))
	}
}
