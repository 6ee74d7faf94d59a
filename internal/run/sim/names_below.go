package sim

import (
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/plan/keypath"
)

// path is a name that leads into a sub-goal: the step, as it is written, and the rest, which the child knows.
type path struct {
	step, rest string
	child      *Names
}

// below returns the names in a step's sub-goal.
func (n *Names) below(step *goap.ActionSpec) *Names {
	if n.children[step.Name] == nil {
		put(&n.children, step.Name, NewNames(step.Subgoal.Actions()))
	}
	return n.children[step.Name]
}

// split finds the sub-goal that a name leads into. After a template's name there may be the ids of its items. Where a
// part could be either, it is the child's action, unless an instance is known to have the whole name.
func (n *Names) split(name string) (p path, found bool) {
	step, found := keypath.Template(name, n.steps)
	if !found || n.declared[name] != nil || n.instances[name] {
		return path{}, false
	}
	child := n.below(step)
	for i := len(step.Name); i < len(name); i++ {
		if name[i] == '/' && child.Declared(name[i+1:]) != nil {
			return path{name[:i], name[i+1:], child}, true
		}
		if len(step.ForEach) == 0 {
			break
		}
	}
	return path{}, false
}

// Owner returns the declared steps that lead to the named action, each with a slash after it: pay/ for pay/o1/charge.
// It is empty for an action that is no child's.
func (n *Names) Owner(name string) string {
	p, found := n.split(name)
	if !found {
		return ""
	}
	step, _ := keypath.Template(name, n.steps)
	return step.Name + "/" + p.child.Owner(p.rest)
}

// Of returns the names of a member's own actions.
func (n *Names) Of(m *Member) *Names {
	if m.Parent == nil {
		return n
	}
	above := n.Of(m.Parent)
	return above.below(above.steps[declaredName(m.Step)])
}
