package temporalrun

import (
	"context"

	historypb "go.temporal.io/api/history/v1"
	"go.temporal.io/sdk/client"
)

// WorkflowType is the name under which [Worker.Workflow] is registered.
const WorkflowType = workflowType

// Workflow returns the workflow function.
func (w *Worker) Workflow() any { return w.drive }

// LimitHistory spares a test the time to fill a history.
func (w *Worker) LimitHistory(bytes int) { w.historyBytes = bytes }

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
