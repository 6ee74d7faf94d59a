package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/adapter/langchain"
	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/plan/keypath"
	"github.com/goapher/goapher/internal/text/document"
	"github.com/goapher/goapher/internal/text/suggest"
	"github.com/goapher/goapher/internal/text/textfile"
)

// domainOptions is the one place where the command line adds its kinds of action.
func (a *app) domainOptions() domain.Options {
	return domain.Options{Kinds: []domain.Kind{langchain.Kind(), a.mcpSessions.Kind()}}
}

// A source is the FILE argument of a command, with the flags that change what is in it.
type source struct {
	set    []string
	output io.Writer // for what commands print
	// starting says that a run begins from the state, which must then have the required inputs.
	starting bool
}

// attach makes cmd take one domain file, and --set.
func (s *source) attach(cmd *cobra.Command) {
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return withUsageHint(cmd, fmt.Errorf("want one domain file, got %d", len(args)))
		}
		return nil
	}
	cmd.ValidArgsFunction = cobra.FixedCompletions([]string{"yaml", "yml", "json"}, cobra.ShellCompDirectiveFilterFileExt)
	cmd.Flags().StringArrayVar(&s.set, "set", nil, "change the starting state: `KEY=VALUE`, where VALUE is JSON or text (repeatable)")
}

// load reads the domain at path, or from stdin if that is "-".
func (a *app) load(path string, s source) (*domain.Domain, error) {
	opts := a.domainOptions()
	opts.Output = s.output
	dom, err := unlessInterrupted(a, func() (*domain.Domain, error) { return a.read(path, opts) })
	if err != nil {
		return nil, err
	}
	if err := checkSecrets(dom, s.set); err != nil {
		return nil, err
	}
	var inputs *form
	if dom.Inputs() != nil {
		inputs = formOf(dom.Inputs().Schema())
	}
	values, err := a.assignments(s.set, dom.State, inputs)
	if err != nil {
		return nil, err
	}
	if err := dom.CheckInputs(values, s.starting); err != nil {
		return nil, fmt.Errorf("--set: %s: %w", dom.Name, err)
	}
	maps.Copy(dom.State, values)
	return dom, nil
}

// checkSecrets looks at the values of --set as they were typed: read as JSON, a secret could change its spelling.
func checkSecrets(dom *domain.Domain, set []string) error {
	for _, assignment := range set {
		key, text, _ := strings.Cut(assignment, "=")
		if err := dom.CheckSecrets(goap.State{key: text}); err != nil {
			return fmt.Errorf("--set: %w", err)
		}
	}
	return nil
}

// assignments reads the values of --set, for a state that is there already and a form, which may be nil.
func (a *app) assignments(set []string, state goap.State, inputs *form) (goap.State, error) {
	declared, values := slices.Collect(maps.Keys(state)), goap.State{}
	for _, assignment := range set {
		key, text, ok := strings.Cut(assignment, "=")
		if !ok || key == "" {
			return nil, fmt.Errorf("--set %q: want KEY=VALUE", assignment)
		}
		if guess, ok := suggest.Match(key, declared); ok && !slices.Contains(declared, key) && !inputs.has(key) && !keypath.Siblings(key, guess) {
			page{a.stderr}.linef("warning: --set adds the new key %q (did you mean %q?)", key, guess)
		}
		var err error
		if values[key], err = parseValue(text, inputs.holdsText(key), state[key]); err != nil {
			return nil, fmt.Errorf("--set %s: %w", key, err)
		}
	}
	return values, nil
}

func (a *app) read(path string, opts domain.Options) (*domain.Domain, error) {
	if path != "-" {
		return opts.Load(path)
	}
	text, err := textfile.ReadAll(a.stdin, document.MaxBytes)
	if err != nil {
		return nil, fmt.Errorf("stdin: %w", err)
	}
	return domain.Parse("stdin", text, opts)
}

// parseValue reads JSON, or else text. A key that holds text keeps its type, so that version=1.10 is not 1.1.
func parseValue(text string, holdsText bool, old any) (any, error) {
	_, wasText := old.(string)
	if (holdsText || wasText) && !strings.HasPrefix(text, `"`) {
		return text, nil
	}
	if json.Valid([]byte(text)) {
		var holder goap.State
		err := json.Unmarshal([]byte(`{"value":`+text+`}`), &holder)
		return holder["value"], err
	}
	switch old.(type) {
	case bool:
		return nil, errors.New("want true or false")
	case int, float64:
		return nil, errors.New("want a number")
	}
	return text, nil
}

// compile loads a domain and makes its planner.
func (a *app) compile(path string, s source) (*domain.Domain, *goap.Planner, error) {
	dom, err := a.load(path, s)
	if err != nil {
		return nil, nil, err
	}
	planner, err := goap.NewPlanner(dom.Actions)
	return dom, planner, err
}
