package goap

import (
	"fmt"
	"slices"
	"strings"
)

// Explain says for each step why it is there: "gives fetched, which publish
// needs". The reasons are empty in a plan that was decoded rather than planned.
func (p *Plan) Explain() []string {
	reasons := make([]string, len(p.Steps))
	actions := p.actions()
	l := links{planner: p.planner, writers: map[string][]writer{}, served: make([][]service, len(p.Steps))}
	for i, a := range actions {
		for _, t := range a.needs {
			test := &p.planner.tests[t]
			l.credit(&test.condition, p.planner.keys[test.key].name, a.name)
		}
		l.record(i, a)
	}
	for _, w := range p.goal {
		l.credit(&w.condition, w.name, "the goal")
	}
	for _, aim := range p.aims {
		for _, w := range aim.wishes {
			l.credit(&w.condition, w.name, fmt.Sprintf("the soft goal %q", aim.name))
		}
	}
	for i, services := range l.served {
		clauses := make([]string, len(services))
		for j, s := range services {
			clauses[j] = s.what + ", which " + listed(s.users, "and") + verb(s.users, " needs", " need")
		}
		reasons[i] = strings.Join(clauses, "; ")
	}
	return reasons
}

// links follows a plan, and notes which steps serve which conditions.
type links struct {
	planner *Planner
	writers map[string][]writer // by key: the last literal, and the additions since
	served  [][]service         // by step
}

type writer struct {
	step  int
	delta float64 // 0 for a literal
}

type service struct {
	what  string
	users []string
}

func (l *links) record(step int, a *action) {
	for _, e := range a.effects {
		key := &l.planner.keys[e.key]
		if e.add {
			l.writers[key.name] = append(l.writers[key.name], writer{step, key.adds[e.index].delta})
		} else {
			l.writers[key.name] = []writer{{step: step}}
		}
	}
}

// credit notes that user depends on the writers of a key. Additions are credited
// if they move the number the way that the condition wants, and a step's reason
// names the first users only, which keeps long counting plans linear.
func (l *links) credit(c *condition, name, user string) {
	const lookBack = 256
	bounds := part(0)
	if c.predicate != nil && c.predicate.parts&^partBounds == 0 {
		bounds = c.predicate.parts
	}
	writers := l.writers[name]
	if user != "the goal" {
		writers = writers[max(0, len(writers)-lookBack):]
	}
	for _, w := range writers {
		var what string
		switch {
		case w.delta == 0:
			what = "gives "
		case w.delta > 0 && (bounds == 0 || bounds&(partGt|partGte) != 0):
			what = "adds towards "
		case w.delta < 0 && (bounds == 0 || bounds&(partLt|partLte) != 0):
			what = "subtracts towards "
		default:
			continue
		}
		what += c.describe(name)
		services := &l.served[w.step]
		if i := slices.IndexFunc(*services, func(s service) bool { return s.what == what }); i < 0 {
			*services = append(*services, service{what, []string{user}})
		} else if s := &(*services)[i]; !slices.Contains(s.users, user) {
			s.users = append(s.users, user)
		}
	}
}

// listed joins items for a sentence, naming only the first few.
func listed(items []string, conjunction string) string {
	const most = 4
	if n := len(items); n > most {
		items = append(items[:most-1:most-1], fmt.Sprintf("%d more", n-most+1))
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

// verb chooses the form that agrees with the subjects.
func verb(subjects []string, singular, plural string) string {
	if len(subjects) == 1 {
		return singular
	}
	return plural
}
