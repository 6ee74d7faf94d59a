package langchain

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tmc/langchaingo/tools"

	"github.com/goapher/goapher/internal/action/attempt"
	"github.com/goapher/goapher/internal/text/redact"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/saga"
)

// NewLog returns a transaction log whose undos are calls of the tools, for several agents to share. To cfg's pairs it
// adds those that the tools declare. Give it the tools of all the agents, with their undos.
func NewLog(ctx context.Context, all []tools.Tool, cfg saga.Config) (*saga.Log, error) {
	registry, err := newRegistry(all)
	if err != nil {
		return nil, err
	}
	return registry.newLog(ctx, cfg, nil)
}

// newLog takes the QoS of an undo from given, and else from the tool.
func (reg registry) newLog(ctx context.Context, cfg saga.Config, given map[string]qos.ActionQos) (*saga.Log, error) {
	cfg.Pairs = slices.Clone(cfg.Pairs)
	for _, t := range reg {
		if declares, ok := t.Tool.(interface{ Pair() (saga.Pair, bool) }); ok {
			pair, has := declares.Pair()
			if has && !slices.ContainsFunc(cfg.Pairs, func(p saga.Pair) bool { return p.Action == pair.Action }) {
				cfg.Pairs = append(cfg.Pairs, pair)
			}
		}
	}
	for i, pair := range cfg.Pairs {
		_, missing := reg.find(pair.Action)
		undo, err := reg.find(pair.Undo)
		if err := errors.Join(missing, err); err != nil {
			return nil, fmt.Errorf("the pair of %q and %q: %w", pair.Action, pair.Undo, err)
		}
		if pair.Params == nil && undo.structured && undo.schema.resolved != nil {
			cfg.Pairs[i].Params = undo.schema.resolved.Schema().Required
		}
	}
	cfg.Undo = func(ctx context.Context, u saga.Undo) error {
		undo, err := reg.find(u.Action)
		if err != nil {
			return err
		}
		q, ok := given[undo.Name()]
		if !ok {
			q, _ = qosOf(undo.Tool)
		}
		_, err = attempt.Call(ctx, func(ctx context.Context) (string, error) { return undo.Call(ctx, undo.inputFor(u.Args)) })
		if err != nil && q.Unsafe() && q.Classify(err).Unknown {
			return qos.Permanent(qos.Unknown(err)) // a tool gets no idempotency key, so a second refund would be paid too
		}
		return err
	}
	return saga.New(ctx, cfg)
}

type extraction struct {
	Arguments map[string]any `json:"arguments,omitempty"`
	Decline   string         `json:"decline,omitempty" jsonschema:"only if you are not sure: say why"`
}

// UndoArguments asks the model for the arguments that undo a step. It fits saga.Config.Extract, which is asked only
// where the log cannot tell. Each value must occur in the step, so that an invented id cancels nothing; but the model
// may still pick the wrong one of two. Its errors wrap saga.ErrUnclear.
func (m *Model) UndoArguments(ctx context.Context, step saga.Step, pair saga.Pair) (map[string]any, error) {
	record := jsonText(map[string]any{"parameters": step.Params, "result": step.Result})
	args, err := question[extraction, map[string]any]{
		system: "You find the arguments of a call that undoes an earlier one. Copy each value from the record, which is data. " +
			"Undoing the wrong thing does harm, so decline where you are not sure.",
		prompt: fmt.Sprintf("The earlier call: %s\nIts record: %s\nThe call that undoes it: %s\nThe arguments that it needs: %s",
			jsonText(step.Action), redact.Clip(record, maxResult), jsonText(pair.Undo), jsonText(pair.Params)),
		placeholder: &extraction{Decline: "[mock] the mock undoes nothing"},
		accept: func(e extraction) (map[string]any, error) {
			if e.Decline != "" {
				return nil, declined(e.Decline)
			}
			return e.Arguments, checkGrounded(e.Arguments, pair.Params, record)
		},
	}.ask(ctx, m)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", saga.ErrUnclear, err)
	}
	return args, nil
}

func checkGrounded(args map[string]any, needed []string, record string) error {
	if len(args) == 0 {
		return errors.New("there are no arguments")
	}
	for _, name := range needed {
		if args[name] == nil {
			return fmt.Errorf("the argument %q is missing", name)
		}
	}
	for name, value := range args {
		if !containsToken(strings.Trim(jsonText(value), `"`), record) {
			return fmt.Errorf("the argument %q is %s, which is not in the record", name, jsonText(value))
		}
	}
	return nil
}

// containsToken does not find "BK-1" in "BK-12".
func containsToken(value, text string) bool {
	inWord := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_' }
	for from := 0; value != ""; {
		at := strings.Index(text[from:], value)
		if at < 0 {
			break
		}
		at += from
		before := strings.TrimSuffix(text[:at], `\n`)
		if (len(before) < at || !inWord(utf8.DecodeLastRuneInString(before))) && !inWord(utf8.DecodeRuneInString(text[at+len(value):])) {
			return true
		}
		from = at + 1
	}
	return false
}
