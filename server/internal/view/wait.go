package view

import (
	"net/url"
	"time"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
)

// Wait is something that a task waits for.
type Wait struct {
	Action string         `json:"action" doc:"That of a sub-goal follows its step, after a slash."`
	Kind   event.WaitKind `json:"kind" enum:"event,sleep,poll,group"`
	Event  string         `json:"event,omitempty"`
	Needs  []string       `json:"needs,omitempty" doc:"The keys for which that event must have values."`
	Signal string         `json:"signal,omitempty" doc:"The path to which to POST that event."`
	Until  time.Time      `json:"until,omitzero" doc:"When its time is up, or its sleep ends."`
	Next   time.Time      `json:"next,omitzero" doc:"When it polls again."`
	Group  string         `json:"group,omitempty" doc:"The one that has yet to admit it."`
	Limit  event.Limit    `json:"limit,omitempty" enum:"rate,concurrency,retry_after,breaker,probe,retry_budget,store"`
}

func waitsOf(r *graph.Result) (waits []Wait) {
	for _, w := range r.Waits {
		wait := Wait{Action: w.Action, Kind: w.Kind, Event: w.Event, Needs: w.Needs, Until: w.Until.UTC(), Next: w.Next.UTC(), Group: w.Group, Limit: w.Limit}
		if w.Event != "" && r.Parent == nil {
			wait.Signal = "/api/v1/tasks/" + url.PathEscape(r.ID) + "/signal"
		}
		waits = append(waits, wait)
	}
	return waits
}
