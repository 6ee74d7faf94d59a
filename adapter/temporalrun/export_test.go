package temporalrun

import (
	"context"

	historypb "go.temporal.io/api/history/v1"
	"go.temporal.io/sdk/client"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
)

// WorkflowType is that of a run that is no child.
const WorkflowType = workflowType

// Workflows returns the workflow functions by their types.
func (w *Worker) Workflows() map[string]any {
	return map[string]any{workflowType: w.drive, childType: w.driveChild}
}

// LimitHistory spares a test the time to fill a history.
func (w *Worker) LimitHistory(bytes int) { w.historyBytes = bytes }

// BeginWith begins a workflow with a journal that would take long to make.
func (c *Client) BeginWith(ctx context.Context, journal []event.Entry) error {
	packed, err := pack(journal)
	if err == nil {
		_, err = c.open(ctx, graph.RunInfo{ID: journal[0].Run}, opening{Packed: packed}, client.StartWorkflowOptions{TaskQueue: c.opts.TaskQueue})
	}
	return err
}

// ContinueFrom begins a workflow where a history in which no activity is out ends.
func (c *Client) ContinueFrom(ctx context.Context, id string, recorded *historypb.History) error {
	var h history
	var latest decision
	for _, e := range recorded.GetEvents() {
		if err := c.take(&h, id, e); err != nil {
			return err
		}
		if marker := e.GetMarkerRecordedEventAttributes(); marker.GetMarkerName() == sideEffectMarker {
			latest = decision{}
			if err := c.opts.DataConverter.FromPayloads(marker.GetDetails()[sideEffectData], &latest); err != nil {
				return err
			}
		}
	}
	packed, err := pack(h.journal)
	if err == nil {
		_, err = c.open(ctx, infoOf(h.run), opening{Packed: packed, Memo: latest.Memo}, client.StartWorkflowOptions{TaskQueue: c.opts.TaskQueue})
	}
	return err
}
