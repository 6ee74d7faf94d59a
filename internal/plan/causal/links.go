package causal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/goapher/goapher/internal/plan/compile"
	"github.com/goapher/goapher/internal/plan/value"
	"github.com/goapher/goapher/internal/text/phrase"
)

// Reasons says for each step which conditions it achieves, and for whom.
func (p *Plan) Reasons() []string {
	d, reasons := p.Domain, make([]string, len(p.Steps))
	l := linker{domain: d, writers: map[string][]writer{}, links: make([][]causalLink, len(p.Steps))}
	for i, a := range p.Steps {
		for _, t := range a.Needs {
			test := &d.Tests[t]
			l.link(&test.Condition, d.Keys[test.Key].Name, a.Name)
		}
		l.record(i, a.Action)
	}
	for _, w := range p.Goal {
		l.link(&w.Condition, w.Key, "the goal")
	}
	for _, soft := range p.SoftMet {
		for _, w := range soft.Subgoals {
			l.link(&w.Condition, w.Key, fmt.Sprintf("the soft goal %q", soft.Name))
		}
	}
	for i, links := range l.links {
		clauses := make([]string, len(links))
		for j, s := range links {
			clauses[j] = s.what + ", which " + phrase.List(s.consumers) + phrase.Agree(s.consumers, " needs", " need")
		}
		reasons[i] = strings.Join(clauses, "; ")
	}
	return reasons
}

// linker follows a plan, and notes which steps achieve which conditions.
type linker struct {
	domain  *compile.Domain
	writers map[string][]writer // by key: the last literal, and the additions since
	links   [][]causalLink      // by step
}

type writer struct {
	step  int
	delta float64 // 0 for a literal
}

type causalLink struct {
	what      string
	consumers []string
}

func (l *linker) record(step int, a *compile.Action) {
	for _, e := range a.Effects {
		key := &l.domain.Keys[e.Key]
		if e.Add {
			l.writers[key.Name] = append(l.writers[key.Name], writer{step, key.Adds[e.Index].Delta})
		} else {
			l.writers[key.Name] = []writer{{step: step}}
		}
	}
}

// link notes that consumer depends on the writers of a key. Additions are linked
// if they move the number the way that the condition wants, and a step's reason
// names the first consumers only, which keeps long counting plans linear.
func (l *linker) link(c *value.Condition, name, consumer string) {
	const lookBack = 256
	bounds := value.Part(0)
	if c.Predicate != nil && c.Predicate.Parts&^value.PartBounds == 0 {
		bounds = c.Predicate.Parts
	}
	writers := l.writers[name]
	if consumer != "the goal" {
		writers = writers[max(0, len(writers)-lookBack):]
	}
	for _, w := range writers {
		var what string
		switch {
		case w.delta == 0:
			what = "gives "
		case w.delta > 0 && (bounds == 0 || bounds&(value.PartGt|value.PartGte) != 0):
			what = "adds towards "
		case w.delta < 0 && (bounds == 0 || bounds&(value.PartLt|value.PartLte) != 0):
			what = "subtracts towards "
		default:
			continue
		}
		what += c.Describe(name)
		links := &l.links[w.step]
		if i := slices.IndexFunc(*links, func(s causalLink) bool { return s.what == what }); i < 0 {
			*links = append(*links, causalLink{what, []string{consumer}})
		} else if s := &(*links)[i]; !slices.Contains(s.consumers, consumer) {
			s.consumers = append(s.consumers, consumer)
		}
	}
}
