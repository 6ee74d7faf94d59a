package domain

import (
	"regexp"

	"github.com/goapher/goapher/goap"
)

// A stateEdit is a command that names both $GOAPHER_STATE and $GOAPHER_OUTPUT, and so may return a copy of the state.
type stateEdit struct {
	action, key string
	line        int
}

var (
	namesStateFile  = regexp.MustCompile(`\b` + stateFile + `\b`)
	namesOutputFile = regexp.MustCompile(`\b` + outputFile + `\b`)
)

func (c command) editsState() bool {
	return namesStateFile.MatchString(c.text()) && namesOutputFile.MatchString(c.text())
}

// staleWarnings finds the commands whose copy of the state a run would take for findings. A run knows a copy only by a
// key on which the action has no effect.
func (dom *Domain) staleWarnings() []*Error {
	if len(dom.State) == 0 || len(dom.stateEdits) == 0 {
		return nil
	}
	var warnings []*Error
	indexes := dom.indexes()
	for _, edit := range dom.stateEdits {
		if i, ok := indexes[edit.action]; ok && hasKeysOf(dom.Actions[i].Effects, dom.State) {
			warnings = append(warnings, dom.warnf(edit.line,
				"action %q: %s: it has an effect on every key of the starting state, so old values that it copies from $%s "+
					"would win over its effects; write only new values to $%s", edit.action, edit.key, stateFile, outputFile))
		}
	}
	return warnings
}

func hasKeysOf(effects goap.Effects, state goap.State) bool {
	for key := range state {
		if _, ok := effects[key]; !ok {
			return false
		}
	}
	return true
}
