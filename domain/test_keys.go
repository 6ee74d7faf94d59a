package domain

import (
	"errors"
	"fmt"
	"slices"

	"github.com/goapher/goapher/domain/internal/filetest"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/run/sim"
	"github.com/goapher/goapher/internal/text/document"
	"github.com/goapher/goapher/qos"
)

func test() shape[Test] {
	type t = filetest.Test
	keys := convert(newTable(
		required(field("name", "Says what is tested.", text(), func(t *t, s string) { t.Name = s })),
		field("state", "Changes these keys of the starting state.", mapOf(data()), func(t *t, s map[string]any) { t.State = s }),
		field("stand_ins", "Changes these of the file's stand-ins.", standIns(), func(t *t, s map[string]any) { t.StandIns = s }),
		field("goal", "Replaces the goal.", conditions(), func(t *t, c goap.Conditions) { t.Goal = c }),
		field("qos", "Replaces the QoS of these actions.", byAction(actionQos()), func(t *t, q map[string]qos.ActionQos) { t.Qos = q }),
		field("without", "Actions that no plan may use.", actionNames(), func(t *t, names []string) { t.Without = names }),
		field("plan", "Expects a plan: a list of its exact steps, or a mapping.", planTest(), func(t *t, p filetest.PlanTest) { t.Plan = &p }),
		field("no_plan", "Expects no plan: true, or texts that the explanation contains.", noPlan(), func(t *t, s []string) { t.NoPlan = s }),
		field("run", "Simulates a run that follows a script.", runTest(), func(t *t, r filetest.RunTest) { t.Run = &r }),
		field("survives", "Expects the goal whichever so many actions are broken.", count(0), func(t *t, k int) { t.Survives = &k }),
		field("every_outcome", "Expects the goal whichever way the outcomes go: true, or how often each may be other than planned.",
			everyOutcome(), func(t *t, n int) { t.EveryOutcome = &n }),
		field("explore", "Tries every combination of a few faults and crashes.", exploreTest(), func(t *t, e filetest.ExploreTest) { t.Explore = &e }),
	).either("plan", "no_plan").shape(), func(t t) (t, error) {
		if t.Plan == nil && t.NoPlan == nil && t.Run == nil && t.Survives == nil && t.EveryOutcome == nil && t.Explore == nil {
			return t, errors.New("it tests nothing: give it plan, no_plan, run, survives, every_outcome or explore")
		}
		return t, nil
	})
	return defined("test", shape[Test]{schema: keys.schema, read: func(d *decoder, n *document.Node) Test {
		var t filetest.Test
		subject := "test"
		if name := lookup(n, "name"); name != nil {
			subject = fmt.Sprintf("test %q", name.Text)
		}
		d.about(subject, func() { t = keys.read(d, n) })
		return Test{Name: t.Name, Line: int(n.Line), keys: t}
	}})
}

func planTest() shape[filetest.PlanTest] {
	type p = filetest.PlanTest
	steps := convert(actionNames(), func(names []string) (p, error) { return p{Steps: names}, nil })
	return forked(document.List, steps, newTable(
		field("steps", "The exact steps.", actionNames(), func(p *p, names []string) { p.Steps = names }),
		field("contains", "Actions that are in the plan.", actionNames(), func(p *p, names []string) { p.Contains = names }),
		field("never", "Actions that are not in the plan.", actionNames(), func(p *p, names []string) { p.Never = names }),
		field("order", "Actions that are in the plan, each before the next.", actionNames(), func(p *p, names []string) { p.Order = names }),
		field("cost_at_most", "The most that the plan may cost.", amount(), func(p *p, f float64) { p.CostAtMost = &f }),
	).shape())
}

func noPlan() shape[[]string] {
	always := convert(boolean(), func(none bool) ([]string, error) {
		if !none {
			return nil, errors.New("only true is allowed; to expect any plan, write plan: {}")
		}
		return []string{}, nil
	})
	return forked(document.Bool, always, oneOrMore(text()))
}

// everyOutcome reads true as 0, which stands for the default.
func everyOutcome() shape[int] {
	usual := convert(boolean(), func(every bool) (int, error) {
		if !every {
			return 0, errors.New("only true or a number is allowed")
		}
		return 0, nil
	})
	return forked(document.Bool, usual, count(1))
}

func exploreTest() shape[filetest.ExploreTest] {
	type e = filetest.ExploreTest
	state := convert(conditions(), func(c goap.Conditions) (goap.Conditions, error) {
		if len(c) == 0 {
			return nil, errors.New("there are no conditions")
		}
		return c, nil
	})
	return newTable(
		field("faults", "The most faults in one run. Default: 2.", count(0), func(e *e, n int) { e.Faults = &n }),
		field("crashes", "The most crashes in one run. Default: 1.", count(0), func(e *e, n int) { e.Crashes = &n }),
		field("outcomes", "How often in one run each outcome may be other than planned. Default: 2.", count(0), func(e *e, n int) { e.Outcomes = &n }),
		field("never", "States that the world must never be in.", oneOrMore(state), func(e *e, c []goap.Conditions) { e.Never = c }),
	).shape()
}

// oneOrMore is a list, or its only item.
func oneOrMore[V any](item shape[V]) shape[[]V] {
	return forked(document.List, listOf(item), convert(item, func(v V) ([]V, error) { return []V{v}, nil }))
}

// A mention is a place that names an action, which may be defined further down.
type mention struct {
	name    *document.Node
	subject string
}

func actionNames() shape[[]string] {
	name := text()
	return oneOrMore(shape[string]{schema: name.schema, read: func(d *decoder, n *document.Node) string {
		d.mentions = append(d.mentions, mention{n, d.subject})
		return name.read(d, n)
	}})
}

// byAction is a mapping whose keys are the names of actions.
func byAction[V any](value shape[V]) shape[map[string]V] {
	mapping := mapOf(value)
	return shape[map[string]V]{schema: mapping.schema, read: func(d *decoder, n *document.Node) map[string]V {
		for name := range n.Pairs() {
			d.mentions = append(d.mentions, mention{name, d.subject})
		}
		return mapping.read(d, n)
	}}
}

// checkMentions refuses names that are no action's, so that a typing slip cannot make a test pass. Whether a template
// has an instance depends on the state, so that is checked when the test runs.
func (dom *Domain) checkMentions(d *decoder) {
	if d.found > 0 || len(d.mentions) == 0 {
		return
	}
	names := sim.NewNames(dom.Actions)
	unknown := slices.DeleteFunc(d.mentions, func(m mention) bool { return names.Declared(m.name.Text) != nil })
	if len(unknown) > 0 {
		_ = names.AddLists(dom.State, dom.StandIns) // for suggestions; both have been checked
	}
	for _, m := range unknown {
		d.about(m.subject, func() { d.failf(m.name, "%w", names.Check(m.name.Text)) })
	}
}
