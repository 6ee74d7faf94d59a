package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"golang.org/x/term"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/text/printable"
)

// A form is the JSON Schema of the values that a run or an approval takes. The zero value has no properties.
type form struct{ jsonschema.Schema }

func formOf(schema json.RawMessage) *form {
	var f form
	_ = json.Unmarshal(schema, &f.Schema) // it has been checked, or is empty
	return &f
}

// holdsText reports whether a key is declared as a string, so that 007 stays 007. The form may be nil.
func (f *form) holdsText(key string) bool {
	return f != nil && f.Properties[key] != nil && f.Properties[key].Type == "string"
}

func (f *form) has(key string) bool { return f != nil && f.Properties[key] != nil }

// keys returns the required ones first.
func (f *form) keys() []string {
	optional := slices.DeleteFunc(slices.Sorted(maps.Keys(f.Properties)), func(key string) bool { return slices.Contains(f.Required, key) })
	return slices.Concat(f.Required, optional)
}

// flags returns a --set for each required key, for a command that the user completes.
func (f *form) flags() string { return setFlags(f.Required) }

func setFlags(keys []string) (flags string) {
	for _, key := range keys {
		flags += " --set " + shellWord(key) + "=VALUE"
	}
	return flags
}

// describe says what a key takes: "amount (number, at most 500): The refund, in dollars".
func (f *form) describe(key string) string {
	p, traits := f.Properties[key], []string{}
	if len(p.Enum) > 0 {
		choices, _ := json.Marshal(p.Enum) // they came from JSON
		traits = append(traits, "one of "+string(choices))
	} else if p.Type != "" {
		traits = append(traits, p.Type)
	}
	if p.Minimum != nil {
		traits = append(traits, "at least "+printable.Amount(*p.Minimum))
	}
	if p.Maximum != nil {
		traits = append(traits, "at most "+printable.Amount(*p.Maximum))
	}
	if !slices.Contains(f.Required, key) {
		traits = append(traits, "optional")
	}
	if len(traits) > 0 {
		key += " (" + strings.Join(traits, ", ") + ")"
	}
	return printable.Line(strings.TrimSuffix(key+": "+cmp.Or(p.Description, p.Title), ": "))
}

func (a *app) atTerminal() bool {
	stdin, ok := a.stdin.(*os.File)
	return ok && !a.json && term.IsTerminal(int(stdin.Fd()))
}

// askFor prompts for each value of an approval's form, and again for one that the form refuses. It returns them as --set takes them.
func (a *app) askFor(schema json.RawMessage) (set []string, err error) {
	f, lines := formOf(schema), bufio.NewScanner(a.stdin)
	for keys := f.keys(); len(keys) > 0; {
		key := keys[0]
		fmt.Fprintf(a.stderr, "%s\n> ", f.describe(key))
		if read, err := unlessInterrupted(a, func() (bool, error) { return lines.Scan(), lines.Err() }); !read {
			return nil, cmp.Or(err, errors.New("the input ended, and nothing was approved"))
		}
		text := strings.TrimSpace(lines.Text())
		if err := f.checkOne(key, text); err != nil {
			page{a.stderr}.linef("%v", err)
			continue
		}
		if keys = keys[1:]; text != "" {
			set = append(set, key+"="+text)
		}
	}
	return set, nil
}

func (f *form) checkOne(key, text string) error {
	if text == "" && slices.Contains(f.Required, key) {
		return fmt.Errorf("%s is required", key)
	}
	value, err := parseValue(text, f.holdsText(key), nil)
	if text == "" || err != nil {
		return err
	}
	one, _ := json.Marshal(&jsonschema.Schema{Properties: f.Properties, Defs: f.Defs}) // they came from JSON
	checker, err := domain.NewForm(one)
	if err != nil {
		return nil //nolint:nilerr // The whole answer is checked in any case.
	}
	return checker.Check(goap.State{key: value})
}
