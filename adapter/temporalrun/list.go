package temporalrun

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflow/v1"
	"go.temporal.io/api/workflowservice/v1"

	"github.com/goapher/goapher/graph"
)

// Status asks a run's workflow how it stands. Unlike [Client.Load] it reads no history, but a worker must answer.
func (c *Client) Status(ctx context.Context, id string) (graph.RunInfo, error) {
	var info graph.RunInfo
	value, err := c.temporal.QueryWorkflow(ctx, id, "", statusQuery)
	if err == nil {
		err = value.Get(&info)
	}
	if err != nil {
		return info, readError(ctx, id, err)
	}
	return info, nil
}

// List returns the namespace's runs that match a filter, in Temporal's order: those that have not ended, and then the
// latest to end. The list lags by a moment, and a run's counts are those of its latest change of status.
//
// It reads through the workflows until it has enough. A filter with no final status reads only the open ones, unless
// it asks for children.
func (c *Client) List(ctx context.Context, filter graph.Filter) ([]graph.RunInfo, error) {
	request := &workflowservice.ListWorkflowExecutionsRequest{
		Query: "WorkflowType = '" + workflowType + "' AND ExecutionStatus != 'ContinuedAsNew'",
	}
	if len(filter.Statuses) > 0 && !slices.ContainsFunc(filter.Statuses, graph.Status.Final) {
		request.Query = "WorkflowType = '" + workflowType + "' AND ExecutionStatus = 'Running'"
	}
	if filter.Children { // one that is suspended has no open workflow
		request.Query = "WorkflowType IN ('" + workflowType + "', '" + childType + "') AND ExecutionStatus != 'ContinuedAsNew'"
	}
	after := filter.After
	runs, seen := []graph.RunInfo{}, map[string]bool{}
	for {
		page, err := c.temporal.ListWorkflow(ctx, request)
		if err != nil {
			return nil, fmt.Errorf("list the runs: %w", err)
		}
		for _, execution := range page.GetExecutions() {
			if execution.GetType().GetName() == childType && execution.GetMemo().GetFields()[infoMemo] == nil {
				continue // no worker has taken it yet, or it could not be made
			}
			info := c.listing(execution)
			switch {
			case seen[info.ID]: // a rollback by hand is another workflow, as is each spell of work of a child
			case after != "":
				if info.ID == after {
					after = ""
				}
			case matches(filter, info):
				runs = append(runs, info)
				if len(runs) == filter.Limit {
					return runs, nil
				}
			}
			seen[info.ID] = true
		}
		request.NextPageToken = page.GetNextPageToken()
		if len(request.NextPageToken) > 0 {
			continue
		}
		if after != "" {
			return nil, fmt.Errorf("run %q: %w", after, graph.ErrNotFound)
		}
		return runs, nil
	}
}

// listing gives only the id of a run whose memo cannot be read, as when another team's key has encrypted it.
func (c *Client) listing(execution *workflow.WorkflowExecutionInfo) graph.RunInfo {
	info := graph.RunInfo{ID: execution.GetExecution().GetWorkflowId()}
	if memo := execution.GetMemo().GetFields()[infoMemo]; memo != nil {
		if err := c.opts.DataConverter.FromPayload(memo, &info); err != nil {
			return graph.RunInfo{ID: info.ID, Reason: "its memo cannot be read: " + err.Error()}
		}
	}
	if status := execution.GetStatus(); status != enums.WORKFLOW_EXECUTION_STATUS_RUNNING && status != enums.WORKFLOW_EXECUTION_STATUS_COMPLETED && !info.Status.Final() {
		info.Status, info.Reason = graph.Terminated, fmt.Sprintf("its workflow is %v", status)
	}
	return info
}

func matches(filter graph.Filter, info graph.RunInfo) bool {
	has := func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(filter.Search)) }
	return (has(info.ID) || has(info.Name)) && (filter.Name == "" || filter.Name == info.Name) && (len(filter.Statuses) == 0 || slices.Contains(filter.Statuses, info.Status))
}
