package perform

import "github.com/goapher/goapher/internal/action/admission"

// Gate returns a performer that reaches the same groups through another backend, such as a simulation's.
// It is good only for Admit, Leave, [Performer.Group] and [Performer.AvoidingBreakers].
func (p *Performer) Gate(backend admission.Backend) *Performer {
	gate := &Performer{Rules: p.Rules, groups: make(groups, len(p.groups))}
	for name, group := range p.groups {
		gate.groups[name] = &admission.Group{Name: name, Settings: group.Settings, Since: group.Since, Backend: backend, Judge: group.Judge}
	}
	return gate
}
