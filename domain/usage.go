package domain

import (
	"fmt"
	"time"

	"github.com/goapher/goapher/internal/text/document"
)

// usage is what the actions of a file make use of.
type usage struct {
	commands     bool
	longestGrace time.Duration // of the actions with a command
	scripts      []script
	stateEdits   []stateEdit
	variables    []string // the STATE_ variables that commands name
	placeholders []string // what follows "state." in each
}

// note adds the commands of an action, which was read from n.
func (u *usage) note(a *actionKeys, n *document.Node) {
	for _, op := range []struct {
		key string
		operation
	}{{"run", a.run}, {"verify", a.verify}, {"reconcile", a.reconcile}, {"compensate", a.compensate}} {
		c, ok := op.operation.(command)
		if !ok {
			continue
		}
		u.commands, u.longestGrace = true, max(u.longestGrace, a.grace())
		u.variables = append(u.variables, variablesIn(c.text())...)
		if (op.key == "run" || op.key == "reconcile") && c.editsState() { // the output of the others is not used
			u.stateEdits = append(u.stateEdits, stateEdit{action: a.spec.Name, key: op.key, line: int(lookup(n, op.key).Line)})
		}
		if mayHoldSeveral(c.line) {
			u.scripts = append(u.scripts, script{fmt.Sprintf("action %q: %s", a.spec.Name, op.key), int(lookup(n, op.key).Line), c.line})
		}
	}
}

// noteSensor adds the command of a sensor, if it has one.
func (u *usage) noteSensor(subject string, s sensor) {
	c, ok := s.run.(command)
	if !ok {
		return
	}
	u.commands, u.longestGrace = true, max(u.longestGrace, defaultKillGrace)
	u.variables = append(u.variables, variablesIn(c.text())...)
	if mayHoldSeveral(c.line) {
		u.scripts = append(u.scripts, script{subject, int(s.node.Line), c.line})
	}
}
