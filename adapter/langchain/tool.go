package langchain

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tmc/langchaingo/tools"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/action/actionspec"
	"github.com/goapher/goapher/qos"
)

// ToolAction returns spec with an Execute that calls a tool. The input is a template, as in [Prompt]; write values into
// JSON with {{json .key}}. The result goes to the key output, unless that is empty. A spec with no name, description or
// QoS takes the tool's.
func ToolAction(tool tools.Tool, spec goap.ActionSpec, input, output string) (goap.ActionSpec, error) {
	if tool == nil {
		return spec, fmt.Errorf("action %q: the tool is nil", spec.Name)
	}
	if spec.Name == "" {
		spec.Name = tool.Name()
	}
	if spec.Description == "" {
		spec.Description = tool.Description()
	}
	if q, declared := qosOf(tool); declared && spec.Qos.MaxAttempts == 0 && !spec.Qos.Idempotent {
		spec.Qos.MaxAttempts, spec.Qos.Idempotent = q.MaxAttempts, q.Idempotent
		spec.Qos.Strict, spec.Qos.OnExhausted = spec.Qos.Strict || q.Strict, cmp.Or(spec.Qos.OnExhausted, q.OnExhausted)
	}
	spec.ReadOnly = spec.ReadOnly || isReadOnly(tool)
	render, err := parseTemplate(input)
	if err != nil {
		return spec, fmt.Errorf("action %q: %w", spec.Name, err)
	}
	if output != "" {
		spec.Effects = actionspec.Producing(spec.Effects, output)
	}
	spec.Execute = func(ctx context.Context, state goap.State) (goap.State, error) {
		text, err := render(ctx, state)
		if err != nil {
			return nil, actionspec.NeverBegan(err)
		}
		result, err := tool.Call(ctx, text)
		if err != nil || output == "" {
			return nil, err
		}
		return goap.State{output: result}, nil
	}
	return spec, nil
}

func isReadOnly(tool tools.Tool) bool {
	declares, ok := tool.(interface{ ReadOnly() bool })
	return ok && declares.ReadOnly()
}

// Func returns a tool that takes a JSON object for the struct In, whose jsonschema tags describe it to the model.
// A result that is not a string is returned as JSON. Func panics if In is not a struct that JSON can fill.
func Func[In, Out any](name, description string, fn func(context.Context, In) (Out, error)) tools.Tool {
	s, err := schemaOf[In]()
	if err == nil && s.resolved.Schema().Type != "object" {
		err = errors.New("it is not a struct")
	}
	if err != nil {
		panic(fmt.Sprintf("langchain: the input of tool %q: %v", name, err))
	}
	return funcTool{textTool{name, description, func(ctx context.Context, input string) (string, error) {
		in, err := decode[In](s, orEmptyObject(input))
		if err != nil {
			return "", actionspec.NeverBegan(fmt.Errorf("bad arguments: %s", err.Error()))
		}
		out, err := fn(ctx, in)
		if err != nil {
			return "", err
		}
		if text, ok := any(out).(string); ok {
			return text, nil
		}
		return jsonText(out), nil
	}}, s.text}
}

type textTool struct {
	name, description string
	call              func(context.Context, string) (string, error)
}

func (t textTool) Name() string        { return t.name }
func (t textTool) Description() string { return t.description }

func (t textTool) Call(ctx context.Context, input string) (string, error) { return t.call(ctx, input) }

type funcTool struct {
	textTool
	schema json.RawMessage
}

func (t funcTool) InputSchema() json.RawMessage { return t.schema }

// GraphTool returns a tool, as [Func] does, of which each call is a run of g. The model gives only an In: start makes
// the goal and the state of it, so the model cannot claim that a step is done. The result has the run's id, its steps,
// and the keys of its state that outputs names. A run that is suspended, has left an unsafe step in place, or in which
// an undo failed, is an unknown outcome. The tool is never retried.
func GraphTool[In any](name, description string, g *graph.Graph, start func(In) (goals.Goal, goap.State), outputs ...string) tools.Tool {
	type summary struct {
		ID     string       `json:"id"`
		Status graph.Status `json:"status"`
		Steps  []string     `json:"steps"`
		State  goap.State   `json:"state,omitempty"`
	}
	return fireOnce{Func(name, description, func(ctx context.Context, in In) (summary, error) {
		goal, state := start(in)
		result, err := g.Invoke(ctx, goal, state)
		if result == nil {
			return summary{}, err
		}
		if err != nil {
			// That the last attempt did nothing says nothing about the run, so the attempts' classes stay behind.
			left := slices.Concat(result.Kept, result.NoUndo)
			for _, failure := range result.UndoFailed {
				left = append(left, failure.Action)
			}
			text := strings.TrimSuffix(fmt.Sprintf("%v; still in place: %s", err, strings.Join(left, ", ")), "; still in place: ")
			return summary{}, qos.Failure{Unknown: qos.Classify(err).Unknown || len(result.UndoFailed) > 0}.Mark(errors.New(text))
		}
		s := summary{ID: result.ID, Status: result.Status, Steps: []string{}, State: goap.State{}}
		for _, attempt := range result.Attempts {
			if attempt.Error == "" {
				s.Steps = append(s.Steps, attempt.Action)
			}
		}
		for _, key := range outputs {
			s.State[key] = result.State[key]
		}
		return s, nil
	}).(funcTool)}
}

type fireOnce struct{ funcTool }

func (fireOnce) Qos() qos.ActionQos { return qos.FireOnce }
