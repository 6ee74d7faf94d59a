package domain

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/text/document"
)

// checkDefinitions has the planner check the actions, and gives each of its complaints a line.
func checkDefinitions(d *decoder, specs []goap.ActionSpec, nodes []document.Node) {
	_, err := goap.NewPlanner(specs)
	if err == nil {
		return
	}
	for _, mistake := range leaves(err) {
		wrong, ok := errors.AsType[*goap.DefinitionError](mistake)
		if !ok {
			d.report(0, mistake)
			continue
		}
		// An action that could not be read whole has been reported, and its gaps would only echo that.
		if action := &nodes[wrong.Index]; !d.damaged[action] {
			for _, cause := range leaves(wrong.Err) {
				reportDefinition(d, action, wrong, cause)
			}
		}
	}
}

func reportDefinition(d *decoder, action *document.Node, wrong *goap.DefinitionError, cause error) {
	if d.skipped() {
		return
	}
	at, path := action, snakeCase(wrong.Field)
	if value := lookup(action, wrong.Field); value != nil {
		at = value
	}
	if wrong.Key != "" {
		path += "." + wrong.Key
		for key := range at.Pairs() {
			if key.Text == wrong.Key {
				at = key
			}
		}
	}
	d.report(int(at.Line), fmt.Errorf("action %q: %s: %w", wrong.Action, path, cause))
}

func snakeCase(goName string) string {
	var b strings.Builder
	for i, r := range goName {
		if i > 0 && unicode.IsUpper(r) {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}

// leaves takes joined errors apart.
func leaves(err error) []error {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return []error{err}
	}
	var all []error
	for _, part := range joined.Unwrap() {
		all = append(all, leaves(part)...)
	}
	return all
}
