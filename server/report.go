package server

import (
	"encoding/json"
	"errors"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/server/internal/view"
)

// Report returns the report on a run, as GET /api/v1/artifacts/{id} has it. It needs no server and no domain, and so
// lacks the descriptions of a domain's actions.
func Report(journal []event.Entry) (json.RawMessage, error) {
	if len(journal) == 0 {
		return nil, errors.New("the journal is empty")
	}
	created, _ := journal[0].Event.(event.Created)
	r := recordOf(created)
	var outline view.Outline
	if r.Breakdown != nil {
		outline = outlineOf(r.Breakdown)
	}
	outline.Expected = r.Expected
	run, err := engine.Fold(journal)
	if err != nil {
		return nil, err
	}
	task, err := view.Fold(run, journal, outline)
	if err != nil {
		return nil, err
	}
	return json.Marshal(view.NewReport(task, journal))
}
