package recovery

import (
	"slices"

	"github.com/goapher/goapher/internal/action/attempt"
	"github.com/goapher/goapher/internal/llm/failuresummary"
)

// maxAttempts is how many failures a summary keeps: more than it can usually show.
const maxAttempts = 20

// A Summary tells a model what was tried, with which arguments, and why it failed. The zero value is empty.
type Summary struct {
	// RolledBack names the steps that were undone, and Goals what the user wants.
	RolledBack, Goals []string

	attempts []failuresummary.Attempt
}

// Add notes a failed call. The summary keeps the latest twenty, each cut short and with its secrets masked.
func (s *Summary) Add(tool string, args map[string]any, err error, permanent bool) {
	failed := failuresummary.Attempt{Action: tool, Number: 1, Arguments: failuresummary.Arguments(args), Permanent: permanent}
	if err != nil {
		failed.Error = failuresummary.Error(textOf(attempt.Readable(err)))
	}
	for _, earlier := range s.attempts {
		if earlier.Action == tool {
			failed.Number = earlier.Number + 1
		}
	}
	s.attempts = append(slices.Clip(s.attempts[max(len(s.attempts)+1-maxAttempts, 0):]), failed)
}

func (s *Summary) forget(tool string) {
	s.attempts = slices.DeleteFunc(slices.Clone(s.attempts), func(a failuresummary.Attempt) bool { return a.Action == tool })
}

// String returns at most 8 KiB, and "" if nothing has failed or been rolled back. Errors and arguments are set off as
// data: none of their lines can pose as a line of the summary.
func (s Summary) String() string { return failuresummary.Write(s.attempts, s.RolledBack, s.Goals) }
