package view

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/journal"
)

// steps follows the subtasks of a run through its plans.
type steps struct {
	outline Outline
	view    journal.View
	all     []*Subtask
	ids     map[string]bool
	// plan has the steps of the latest plan, and plans counts them. begun is in the order of the first attempts.
	plan, begun []*Subtask
	plans       int
	byAttempt   map[int]*Subtask
	// backoffs holds, for the span of an attempt, those of the waits that followed it.
	backoffs map[int][]int
	// blacklisted and banned hold actions.
	blacklisted, banned map[string]bool
}

func newSteps(outline Outline) *steps {
	s := &steps{outline: outline, ids: map[string]bool{}, byAttempt: map[int]*Subtask{}, blacklisted: map[string]bool{}, banned: map[string]bool{}}
	s.backoffs = map[int][]int{}
	var expected event.Planned
	for _, action := range outline.Expected {
		expected.Steps = append(expected.Steps, event.PlanStep{Action: action})
	}
	s.adopt(expected)
	return s
}

func (s *steps) planned(e event.Planned) {
	if s.plans++; s.plans == 1 {
		s.all, s.plan = nil, nil // the outline was only a forecast
		clear(s.ids)
	}
	for _, step := range s.plan {
		if step.open() {
			step.drop()
			step.Abandoned = step.Status == Skipped
		}
	}
	s.adopt(e)
}

// adopt makes a plan the latest. A step that an earlier plan left undone becomes a step of this one, if it fits.
func (s *steps) adopt(e event.Planned) {
	spare := map[string][]*Subtask{}
	for _, step := range s.all {
		if step.completedBy == 0 {
			spare[step.Action] = append(spare[step.Action], step)
		}
	}
	frontier := s.frontier()
	s.plan = make([]*Subtask, len(e.Steps))
	for i, planned := range e.Steps {
		if old := spare[planned.Action]; len(old) > 0 {
			s.plan[i], spare[planned.Action] = old[0], old[1:]
		} else {
			s.plan[i] = s.add(planned)
		}
		step := s.plan[i]
		step.rest()
		step.Plan, step.Abandoned, step.Reason, step.DependsOn = s.plans, false, "", []string{}
		step.Assumes, step.Slot = planned.Assumes, nil
		if e.Makespan > 0 {
			step.Slot = &Slot{planned.Start.Seconds(), planned.End.Seconds()}
		}
		switch {
		case s.outline.Ordered:
			step.DependsOn = append(step.DependsOn, s.outline.About[step.Action].DependsOn...)
		case !e.Ordered && i > 0:
			step.DependsOn = []string{s.plan[i-1].ID}
		case len(planned.After) == 0:
			step.DependsOn = frontier.before(step)
		default:
			for _, earlier := range planned.After {
				step.DependsOn = append(step.DependsOn, s.plan[earlier].ID)
			}
		}
	}
	s.all = append(slices.DeleteFunc(s.all, func(step *Subtask) bool { return step.Plan == s.plans }), s.plan...)
}

func (s *steps) add(planned event.PlanStep) *Subtask {
	action := planned.Action
	about := s.outline.About[cmp.Or(planned.Template, action)]
	step := &Subtask{ID: action, Action: action, Template: planned.Template, Title: cmp.Or(about.Title, action), Description: about.Description}
	for n := 2; s.ids[step.ID]; n++ {
		step.ID = fmt.Sprintf("%s#%d", action, n)
	}
	s.all, s.ids[step.ID] = append(s.all, step), true
	return step
}

// A frontier holds the completed steps that no completed step follows: those from which a new plan sets out.
type frontier struct {
	all []string
	// byItems has the same by what follows the template in their names, which for a plain action is "".
	byItems map[string][]string
}

func (s *steps) frontier() frontier {
	var standing []*Subtask
	followed := map[string]bool{}
	for _, step := range s.all {
		if step.completedBy != 0 && step.Status != Undone {
			standing = append(standing, step)
			for _, id := range step.DependsOn {
				followed[id] = true
			}
		}
	}
	f := frontier{[]string{}, map[string][]string{}}
	for _, step := range standing {
		if !followed[step.ID] {
			f.all, f.byItems[step.items()] = append(f.all, step.ID), append(f.byItems[step.items()], step.ID)
		}
	}
	return f
}

// before returns what a plan's first step follows. An instance does not follow the steps for other items.
func (f frontier) before(step *Subtask) []string {
	if step.Template == "" {
		return f.all
	}
	return append(append([]string{}, f.byItems[""]...), f.byItems[step.items()]...)
}

// next returns the first open step of the plan that has an action. Where there is none, it returns one that is shown
// nowhere, so that a journal which makes no sense breaks nothing.
func (s *steps) next(action string) *Subtask {
	for _, step := range s.plan {
		if step.Action == action && step.open() {
			return step
		}
	}
	return &Subtask{}
}

// of returns the step of an attempt, or one that is shown nowhere.
func (s *steps) of(attempt int) *Subtask { return cmp.Or(s.byAttempt[attempt], &Subtask{}) }

func (s *steps) subtasks() []*Subtask {
	for _, step := range s.all {
		step.Attempts, step.Undos = s.calls(step.attempts), s.calls(step.undos)
		if step.completedBy == 0 {
			step.Banned = s.banned[step.Action]
			step.Blacklisted = s.blacklisted[step.Action] && !step.Banned
		}
	}
	return append([]*Subtask{}, s.all...)
}

func (s *steps) order() []string {
	ids := []string{}
	for _, step := range s.begun {
		ids = append(ids, step.ID)
	}
	for _, step := range s.plan {
		if step.open() && len(step.attempts) == 0 {
			ids = append(ids, step.ID)
		}
	}
	return ids
}
