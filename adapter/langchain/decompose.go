package langchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/goapher/goapher/internal/text/suggest"
)

const (
	maxSubtasks = 50
	maxIDLength = 64
)

type proposal struct {
	Subtasks []Subtask `json:"subtasks,omitempty"`
	Decline  string    `json:"decline,omitempty" jsonschema:"only if the task makes no sense: say why, and give no subtasks"`
}

// Decompose asks the model to split a task into at most 50 subtasks, and returns them with each after those that it
// depends on. It corrects what is unambiguous, such as a dependency given by its title. A cycle, an unknown dependency
// or an empty subtask goes back to the model, which has three tries. For a senseless task the error is [ErrDeclined].
func (m *Model) Decompose(ctx context.Context, title, description string) (Breakdown, error) {
	b := Breakdown{Title: strings.TrimSpace(title), Description: strings.TrimSpace(description)}
	if b.Title == "" && b.Description == "" {
		return b, errors.New("a task needs a title or a description")
	}
	var err error
	b.Subtasks, err = question[proposal, []Subtask]{
		system: "You split a task into as few subtasks as it needs, usually 2 to 8. A language model without tools will do " +
			"each one, and sees only the results of those that it depends on. Dependencies must not form a cycle.",
		prompt: "The task: " + jsonText(map[string]string{"title": b.Title, "description": b.Description}),
		placeholder: &proposal{Subtasks: []Subtask{
			{ID: "outline", Title: "[mock] Outline the work"},
			{ID: "draft", Title: "[mock] Do the work", DependsOn: []string{"outline"}},
			{ID: "review", Title: "[mock] Review the result", DependsOn: []string{"draft"}},
		}},
		accept: func(p proposal) ([]Subtask, error) {
			if len(p.Subtasks) == 0 && p.Decline != "" {
				return nil, declined(p.Decline)
			}
			return sortTopologically(normalize(p.Subtasks))
		},
	}.ask(ctx, m)
	return b, err
}

// normalize spells the ids alike, and drops dependencies that are repeated or that name the subtask itself.
func normalize(subtasks []Subtask) []Subtask {
	ids := map[string]string{}
	for i := range subtasks {
		s := &subtasks[i]
		s.Title = cmp.Or(strings.TrimSpace(s.Title), strings.TrimSpace(s.Description))
		s.ID = cmp.Or(slug(s.ID), slug(s.Title))
		ids[slug(s.Title)] = s.ID
	}
	for _, s := range subtasks {
		ids[s.ID] = s.ID
	}
	for i, s := range subtasks {
		var needs []string
		for _, named := range s.DependsOn {
			if id := cmp.Or(ids[slug(named)], slug(named)); id != s.ID && id != "" && !slices.Contains(needs, id) {
				needs = append(needs, id)
			}
		}
		subtasks[i].DependsOn = needs
	}
	return subtasks
}

func slug(text string) string {
	letters := []rune(snakeCase(text))
	return string(letters[:min(len(letters), maxIDLength)])
}

func snakeCase(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "_")
}

// sortTopologically checks subtasks, and returns them with each after those that it depends on.
func sortTopologically(subtasks []Subtask) ([]Subtask, error) {
	if len(subtasks) == 0 || len(subtasks) > maxSubtasks {
		return nil, fmt.Errorf("there are %d subtasks: want 1 to %d", len(subtasks), maxSubtasks)
	}
	needs := simple.NewDirectedGraph()
	var ids []string
	for i, s := range subtasks {
		switch {
		case s.ID == "" || s.Title == "":
			return nil, fmt.Errorf("subtask %d needs an id and a title", i+1)
		case slices.Contains(ids, s.ID):
			return nil, fmt.Errorf("two subtasks have the id %q", s.ID)
		}
		ids = append(ids, s.ID)
		needs.AddNode(simple.Node(i))
	}
	for i, s := range subtasks {
		for _, id := range s.DependsOn {
			switch first := slices.Index(ids, id); first {
			case -1:
				return nil, fmt.Errorf("subtask %q: %w", s.ID, suggest.Unknown("dependency", id, ids))
			case i:
				return nil, fmt.Errorf("subtask %q depends on itself", s.ID)
			default:
				needs.SetEdge(simple.Edge{F: simple.Node(first), T: simple.Node(i)})
			}
		}
	}

	nodes, err := topo.SortStabilized(needs, nil)
	if cycles, ok := errors.AsType[topo.Unorderable](err); ok {
		var names []string
		for _, node := range cycles[0] {
			names = append(names, ids[node.ID()])
		}
		return nil, fmt.Errorf("these subtasks depend on each other in a cycle: %s", strings.Join(names, ", "))
	}
	var ordered []Subtask
	for _, node := range nodes {
		ordered = append(ordered, subtasks[node.ID()])
	}
	return ordered, err
}
