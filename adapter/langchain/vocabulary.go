package langchain

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/text/redact"
	"github.com/goapher/goapher/internal/text/suggest"
)

// A vocabulary holds the keys that actions write, which are all that a goal may speak of.
type vocabulary map[string]*term

type term struct {
	values  []any // the literals that it can have
	number  bool  // something adds to it, so it can have any
	now     any
	writers []string
}

func vocabularyOf(actions []goap.ActionSpec, state goap.State) vocabulary {
	const writersShown = 3
	v := vocabulary{}
	for _, action := range actions {
		for key, effect := range action.Effects {
			if v[key] == nil {
				v[key] = &term{}
			}
			t := v[key]
			if len(t.writers) < writersShown {
				t.writers = append(t.writers, strings.TrimSuffix(action.Name+": "+redact.Clip(action.Description, 200), ": "))
			}
			switch effect := effect.(type) {
			case goap.Increment:
				t.number = true
			case bool:
				t.allow(true, false)
			default:
				t.allow(effect)
			}
		}
	}
	for key, t := range v {
		if t.number || len(t.values) > 0 { // any other is payload, which the model need not see
			t.now = state[key]
			t.allow(t.now)
		}
	}
	return v
}

func (t *term) allow(values ...any) {
	for _, value := range values {
		_, produced := value.(goap.Output)
		if value != nil && !produced && !t.has(value) && (goap.Conditions{"": value}).Validate() == nil {
			t.values = append(t.values, value)
		}
	}
}

func (t *term) has(value any) bool {
	return slices.ContainsFunc(t.values, func(known any) bool { return goap.Equal(known, value) })
}

func (t *term) String() string {
	switch {
	case t.number:
		return "a number"
	case len(t.values) == 0:
		return "data, which can only be present"
	}
	return "one of " + jsonText(t.values)
}

func (v vocabulary) String() string {
	var b strings.Builder
	for _, key := range slices.Sorted(maps.Keys(v)) {
		fmt.Fprintf(&b, "- %s is %v", jsonText(key), v[key])
		if now := v[key].now; now != nil {
			fmt.Fprintf(&b, "; now %s", jsonText(now))
		}
		fmt.Fprintf(&b, "; set by %s\n", jsonText(v[key].writers))
	}
	return b.String()
}

func (v vocabulary) conditions(clauses []clause) (goap.Conditions, error) {
	if len(clauses) == 0 {
		return nil, errors.New("there are no conditions")
	}
	goal := goap.Conditions{}
	var errs []error
	for _, c := range clauses {
		condition, err := v.condition(c)
		errs = append(errs, err)
		if earlier, twice := goal[c.Key]; twice && err == nil {
			condition = predicateOf(earlier).And(predicateOf(condition))
		}
		goal[c.Key] = condition
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return goal, goal.Validate()
}

func predicateOf(condition any) goap.Predicate {
	if p, ok := condition.(goap.Predicate); ok {
		return p
	}
	return goap.OneOf(condition)
}

func (v vocabulary) condition(c clause) (any, error) {
	t, known := v[c.Key]
	if !known {
		return nil, suggest.Unknown("key", c.Key, slices.Sorted(maps.Keys(v)))
	}
	number, isNumber := c.Value.(float64)
	fits := c.Value != nil && (t.has(c.Value) || isNumber && t.number)
	bound := map[string]func(float64) goap.Predicate{"gt": goap.Gt, "gte": goap.Gte, "lt": goap.Lt, "lte": goap.Lte}[c.Is]
	switch {
	case c.Is == "present":
		return goap.Present(), nil
	case c.Is == "equal" && fits:
		return c.Value, nil
	case c.Is == "not" && fits:
		return goap.Not(c.Value), nil
	case bound != nil && isNumber:
		return bound(number), nil
	case bound == nil && c.Is != "equal" && c.Is != "not":
		return nil, fmt.Errorf("%q is none of equal, not, gt, gte, lt, lte and present", c.Is)
	}
	return nil, fmt.Errorf("%q cannot be %s %s: it is %v", c.Key, c.Is, jsonText(c.Value), t)
}

// mentionedIn is the mock's answer: that each flag which the request names is set.
func (v vocabulary) mentionedIn(request string) *goalAnswer {
	var w goalAnswer
	words := "_" + snakeCase(request) + "_"
	for _, key := range slices.Sorted(maps.Keys(v)) {
		if !strings.Contains(words, "_"+snakeCase(key)+"_") {
			continue
		}
		switch t := v[key]; {
		case t.has(true):
			w.Conditions = append(w.Conditions, clause{key, "equal", true})
		case len(t.values) == 0 && !t.number:
			w.Conditions = append(w.Conditions, clause{Key: key, Is: "present"})
		}
	}
	if w.Conditions == nil {
		w.Decline = "[mock] the mock understands only a request that spells out a key"
	}
	return &w
}
