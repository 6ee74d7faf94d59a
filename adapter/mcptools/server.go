package mcptools

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/plan/planreport"
	"github.com/goapher/goapher/internal/release/version"
)

// NewServer returns a server with the tools plan, explain and run, which return what the commands of those names print
// as JSON. A domain with actions that cannot be run gets only the first two.
//
// A caller may change the keys of the domain's state that no action writes, and nothing else: it cannot supply a goal
// or an approval, or claim that a step is done. Runs are kept in dom.Config.Store, if there is one. A call of run
// with no id joins an equal run of this server that has not ended.
func NewServer(dom *domain.Domain) (*mcp.Server, error) {
	planner, err := goap.NewPlanner(dom.Actions)
	if err != nil {
		return nil, err
	}
	s := &domainServer{dom: dom, planner: planner, inputs: dom.State.Clone()}
	for _, action := range dom.Actions {
		for key := range action.Effects {
			delete(s.inputs, key)
		}
	}
	server := mcp.NewServer(&mcp.Implementation{Name: implementation, Title: dom.Name, Version: version.String()},
		&mcp.ServerOptions{Instructions: strings.TrimSpace(dom.Description + "\n" + s.about())})

	readOnly := &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)}
	server.AddTool(&mcp.Tool{
		Name: "plan", Description: "Finds the cheapest plan, and runs nothing. " + s.about(),
		InputSchema: s.schema("without"), Annotations: readOnly,
	}, s.planning(func(ctx context.Context, in input) (any, error) { return s.plan(ctx, in) }))
	server.AddTool(&mcp.Tool{
		Name: "explain", Description: "Says why each step is in the plan, or why there is no plan, and runs nothing. " + s.about(),
		InputSchema: s.schema("without"), Annotations: readOnly,
	}, s.planning(s.explain))
	if dom.Runnable() != nil {
		return server, nil // such a domain can still be planned
	}

	if s.runs, err = newOpenRuns(dom); err != nil {
		return nil, err
	}
	server.AddTool(&mcp.Tool{
		Name: "run", InputSchema: s.schema("id"), Annotations: &mcp.ToolAnnotations{DestructiveHint: new(true)},
		Description: "Runs the actions, with their side effects, until the goal holds. It retries and replans by itself. " +
			"A run that is in_doubt or awaiting_approval needs a person: do not start another. " + s.about(),
	}, s.run)
	return server, nil
}

type domainServer struct {
	dom     *domain.Domain
	planner *goap.Planner
	runs    *openRuns
	inputs  goap.State // the keys that a caller may change
}

func (s *domainServer) about() string {
	var stages []string
	for _, choices := range s.dom.Goal.Stages() {
		var names []string
		for _, goal := range choices {
			if goal.Fallback {
				names = append(names, "or failing that")
			}
			names = append(names, goal.String())
		}
		stages = append(stages, strings.Join(names, " "))
	}
	return fmt.Sprintf("The goal of %s: %s.", s.dom.Name, strings.Join(stages, "; then "))
}

// planning returns the handler of a tool that runs nothing.
func (s *domainServer) planning(do func(context.Context, input) (any, error)) mcp.ToolHandler {
	return func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		in, err := s.read(req.Params.Arguments, "without")
		if err != nil {
			return failed(err), nil
		}
		value, err := do(ctx, in)
		if err != nil {
			return failed(err), nil
		}
		return structured(value)
	}
}

// structured returns a value as structured content, and as text for the clients that read only that.
func structured(value any) (*mcp.CallToolResult, error) {
	text, err := json.Marshal(value)
	return &mcp.CallToolResult{StructuredContent: json.RawMessage(text), Content: []mcp.Content{&mcp.TextContent{Text: string(text)}}}, err
}

func failed(err error) *mcp.CallToolResult {
	result := &mcp.CallToolResult{}
	result.SetError(err)
	return result
}

func (s *domainServer) plan(ctx context.Context, in input) (*planreport.Report, error) {
	dom := *s.dom
	dom.State = in.State
	began := time.Now()
	legs, err := dom.PlanBranches(ctx, s.planner, goap.PlanOptions{Exclude: in.Without})
	took := time.Since(began)
	report, err := planreport.New(&dom, legs, err)
	if err == nil {
		report.Plan = took
	}
	return report, err
}

func (s *domainServer) explain(ctx context.Context, in input) (any, error) {
	report, err := s.plan(ctx, in)
	if err != nil {
		return nil, err
	}
	return report.Explain(), nil
}
