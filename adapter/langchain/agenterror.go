package langchain

import (
	"errors"

	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/saga"
)

// An agentError is classed by how the agent's run ended. That its last call did nothing, or may have been served, says
// nothing about the calls before it.
type agentError struct {
	error
	failure qos.Failure
}

func (e *agentError) Unwrap() error        { return e.error }
func (e *agentError) Failure() qos.Failure { return e.failure }

// classify returns the error of a run that ended with err, and whose steps come after the first earlier ones in the log.
func (s *Toolset) classify(err error, earlier int) error {
	failure := qos.Classify(err)
	failure.Unknown = errors.Is(err, saga.ErrIncomplete)
	for _, step := range s.log.Snapshot()[earlier:] {
		if step.Agent != s.agent || s.readOnly[step.Action] && step.Status != saga.InDoubt {
			continue
		}
		failure.NotApplied = false
		gone := step.Status == saga.Failed || step.Status == saga.Undone
		if step.Status == saga.InDoubt || !gone && (step.Irreversible || s.log.CanUndo(step.Action)) {
			failure.Unknown = true
		}
	}
	failure.NotApplied = failure.NotApplied && !failure.Unknown
	return &agentError{err, failure}
}
