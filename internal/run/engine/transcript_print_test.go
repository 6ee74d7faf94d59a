package engine_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
)

// printer writes entries and commands with each field that is not zero, so that a field that is added shows too.
type printer struct {
	lines []string
	// brief leaves out the commands, and the entries that only say that a call began or returned.
	brief bool
	// keys lists the idempotency keys in the order of their first use.
	keys []string
}

func (p *printer) printf(format string, args ...any) {
	p.lines = append(p.lines, fmt.Sprintf(format, args...))
}

func (p *printer) flush() string {
	defer func() { p.lines = nil }()
	return strings.Join(p.lines, "\n")
}

func (p *printer) printOutput(out engine.Output) {
	routine := []string{"Started", "Planned", "AttemptStarted", "AttemptFinished", "UndoStarted", "GoalReached"}
	for _, entry := range out.Entries {
		if !p.brief || !slices.Contains(routine, nameOf(entry.Event)) {
			p.printf("%s", p.describe(entry.Event))
		}
	}
	if p.brief {
		return
	}
	for _, command := range out.Commands {
		p.printf("> %s", p.describe(command))
	}
	if !out.Wake.IsZero() {
		p.printf("> wake at %v", out.Wake.Sub(epoch))
	}
}

// printFields prints the named fields of a run, or what its methods of those names return.
func (p *printer) printFields(run *engine.Run, names []string) {
	for _, name := range names {
		if method := reflect.ValueOf(run).MethodByName(name); method.IsValid() {
			p.printf("%s=%s", name, p.format(method.Call(nil)[0]))
		} else {
			p.printf("%s=%s", name, p.format(reflect.ValueOf(run).Elem().FieldByName(name)))
		}
	}
}

func (p *printer) describe(value any) string {
	return strings.Join(append([]string{nameOf(value)}, p.fields(reflect.ValueOf(value))...), " ")
}

func (p *printer) fields(v reflect.Value) (words []string) {
	for field, value := range v.Fields() {
		empty := value.IsZero() || (value.Kind() == reflect.Map || value.Kind() == reflect.Slice) && value.Len() == 0
		switch name := field.Name; {
		case empty, !field.IsExported(), name == "Err", name == "Run", name == "Parent", name == "Goals" && v.Type() == reflect.TypeFor[engine.Past]():
		case field.Anonymous:
			words = append(words, p.fields(value)...)
		case name == "Action" && len(words) == 0:
			words = append(words, value.String())
		case value.Kind() == reflect.Bool:
			words = append(words, name)
		case name == "IdempotencyKey", name == "Key" && v.Type() != reflect.TypeFor[event.Branched](), name == "Undoes",
			name == "Child" && value.Kind() == reflect.String:
			words = append(words, name+"="+p.shortKey(value.String()))
		default:
			words = append(words, name+"="+p.format(value))
		}
	}
	return words
}

func (p *printer) format(v reflect.Value) string {
	switch value := v.Interface().(type) {
	case time.Time:
		if value.IsZero() {
			return "never"
		}
		return value.Sub(epoch).String()
	case json.RawMessage:
		return string(value)
	case event.Step:
		return fmt.Sprintf("%s#%d", value.Action, value.ID)
	case *event.AttemptFinished:
		return fmt.Sprintf("%s#%d", value.Action, value.ID)
	case goap.Items:
		ids := map[string]string{}
		for variable, item := range value {
			ids[variable] = item.ID
		}
		return p.format(reflect.ValueOf(ids))
	case goals.GoalSpec:
		conditions := p.format(reflect.ValueOf(value.Conditions))
		return conditions + strings.Join(append([]string{""}, p.fields(reflect.ValueOf(goals.GoalSpec{Budget: value.Budget}))...), " ")
	case string:
		if strings.Contains(value, " ") {
			return strconv.Quote(value)
		}
	}
	var parts []string
	switch v.Kind() {
	case reflect.Pointer:
		return p.format(v.Elem())
	case reflect.Struct:
		return "{" + strings.Join(p.fields(v), " ") + "}"
	case reflect.Slice:
		for _, item := range v.Seq2() {
			parts = append(parts, p.format(item))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case reflect.Map:
		for key, item := range v.Seq2() {
			parts = append(parts, fmt.Sprintf("%v:%v", key, item))
		}
		slices.Sort(parts)
		return "{" + strings.Join(parts, " ") + "}"
	default:
		return fmt.Sprint(v)
	}
}

// shortKey names idempotency keys k1, k2 and so on.
func (p *printer) shortKey(key string) string {
	stem, _, _ := strings.Cut(key, "-")
	if !slices.Contains(p.keys, stem) {
		p.keys = append(p.keys, stem)
	}
	return fmt.Sprintf("k%d%s", slices.Index(p.keys, stem)+1, key[len(stem):])
}

func nameOf(value any) string { return reflect.TypeOf(value).Name() }

func actionOf(c engine.Command) string {
	if field := reflect.ValueOf(c).FieldByName("Action"); field.IsValid() {
		return field.String()
	}
	return ""
}
