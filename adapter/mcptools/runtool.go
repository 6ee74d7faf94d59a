package mcptools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/qos"
)

// runReport is a run's result, after what a model should do about it.
type runReport struct {
	Instruction string `json:"instruction,omitempty"`
	*graph.Result
}

// run handles the tool of that name.
func (s *domainServer) run(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	request, err := s.readRun(ctx, req)
	if err != nil {
		return failed(err), nil
	}
	outcome := s.runs.invoke(ctx, request)

	var result *mcp.CallToolResult
	var unknown bool
	if outcome.err == nil || errors.As(outcome.err, new(*graph.RunError)) {
		unknown = qos.Classify(outcome.err).Unknown
		if result, err = structured(runReport{instruction(outcome.result, unknown), outcome.result}); err != nil {
			return nil, err
		}
		result.IsError = outcome.err != nil
	} else {
		// Another process may be driving the run, or the store may have failed after a step.
		unknown = outcome.result != nil || errors.Is(outcome.err, graph.ErrLeased) || qos.Classify(outcome.err).Unknown
		result = failed(outcome.err)
	}
	result.Meta = mcp.Meta{unknownKey: unknown}
	if len(outcome.spend) > 0 {
		result.Meta[spendKey] = outcome.spend
	}
	return result, nil
}

func (s *domainServer) readRun(ctx context.Context, req *mcp.CallToolRequest) (runRequest, error) {
	in, err := s.read(req.Params.Arguments, "id")
	if err != nil {
		return runRequest{}, err
	}
	if store := s.dom.Config.Store; store != nil && in.ID != "" {
		if journal, err := store.Journal(ctx, in.ID); err == nil && len(journal) > 0 {
			created, _ := journal[0].Event.(event.Created)
			if created.Name != s.dom.Name {
				return runRequest{}, fmt.Errorf("the id %q belongs to a run of something else: choose another", in.ID)
			}
			in.State = created.State // it is by this state that a call with no id may join it
		}
	}
	start, err := json.Marshal(in.State)
	return runRequest{id: in.ID, start: string(start), state: in.State, budget: resourcesIn(req.Params.Meta, budgetKey), progress: progressOf(req)}, err
}

// instruction keeps a model from answering an error, as it usually would, by trying again.
func instruction(r *graph.Result, unknown bool) string {
	const stop = "Do not retry, and do not do this work another way. "
	switch {
	case !r.Status.Final():
		return stop + fmt.Sprintf("The run has not failed: it is %s, and needs a person. Tell the user. "+
			"Once they have dealt with it, call run with the id %q for the result.", r.Status, r.ID)
	case unknown:
		return stop + "The run has failed, but some of its work is or may be in place. Tell the user."
	}
	return ""
}
