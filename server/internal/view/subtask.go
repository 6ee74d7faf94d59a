package view

import (
	"strings"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
)

// Outline is what is known of a task beside its journal.
type Outline struct {
	Description string
	// Expected names the actions that the first plan is expected to have.
	Expected []string
	// About holds what is known of each action, by its name.
	About map[string]About
	// Ordered says that About has the dependencies of every action.
	Ordered bool
}

// About describes an action.
type About struct {
	Title, Description string
	DependsOn          []string
}

// Progress is how far a subtask has come.
type Progress string

// The progress of a subtask.
const (
	Pending          Progress = "pending"
	InProgress       Progress = "in_progress"
	Retrying         Progress = "retrying"
	Waiting          Progress = "waiting"
	AwaitingApproval Progress = "awaiting_approval"
	InDoubt          Progress = "in_doubt"
	Completed        Progress = "completed"
	Failed           Progress = "failed"
	Skipped          Progress = "skipped"
	Undoing          Progress = "undoing"
	Undone           Progress = "undone"
	UndoFailed       Progress = "undo_failed"
)

// Subtask is a step. It stays the same one through replans, until it is completed.
type Subtask struct {
	ID          string     `json:"id" doc:"The action's name, followed by #2 and so on where it comes again."`
	Action      string     `json:"action"`
	Template    string     `json:"template,omitempty" doc:"Set where the action is an instance of one."`
	Assumes     goap.State `json:"assumes,omitempty" doc:"The value that its plan takes each of its outcomes to have; null for a list."`
	Slot        *Slot      `json:"slot,omitempty" doc:"When it is to run, where its plan has a schedule."`
	PlannedAt   time.Time  `json:"planned_at,omitzero" doc:"When that plan was made, from which the slot counts."`
	Branches    []Branch   `json:"branches,omitempty" doc:"What it found that its plan had not assumed."`
	Title       string     `json:"title"`
	Description string     `json:"description,omitempty"`
	Status      Progress   `json:"status" enum:"pending,in_progress,retrying,waiting,awaiting_approval,in_doubt,completed,failed,skipped,undoing,undone,undo_failed"`
	Reason      string     `json:"reason,omitempty" doc:"Why it failed, or is in doubt."`
	DependsOn   []string   `json:"depends_on" nullable:"false" doc:"The subtasks that it follows."`
	Plan        int        `json:"plan" doc:"The latest plan that has it, from 1; 0 before the task has begun."`
	Blacklisted bool       `json:"blacklisted,omitempty" doc:"Plans avoid its action while there is another route."`
	Banned      bool       `json:"banned,omitempty" doc:"Its action is out for the rest of the task."`
	Abandoned   bool       `json:"abandoned,omitempty" doc:"The task took a route that does not need it."`
	Attempts    []*Attempt `json:"attempts" nullable:"false"`
	Undos       []*Attempt `json:"undos,omitempty" doc:"The calls of its undo."`
	NextRetryAt time.Time  `json:"next_retry_at,omitzero"`

	// completedBy is the id of the attempt that completed it, or 0.
	completedBy int
	// dormant says that its latest attempt only waits.
	dormant bool
	// attempts and undos index the spans of the read model.
	attempts, undos []int
}

// Slot is a step's place in a schedule.
type Slot struct {
	Start float64 `json:"start" doc:"In seconds from when its plan was made."`
	End   float64 `json:"end"`
}

// Attempt is one call of an action, or of its undo.
type Attempt struct {
	Number     int           `json:"number"`
	Outcome    event.Outcome `json:"outcome" enum:"running,succeeded,failed,not_applied,unknown,rejected,withdrawn"`
	Error      string        `json:"error,omitempty"`
	Log        string        `json:"log,omitempty" doc:"The last 4 KiB of what it printed, with secrets masked."`
	Child      string        `json:"child,omitempty" doc:"The id of the task that did its work, for a sub-goal."`
	Advice     string        `json:"advice,omitempty" doc:"What the next attempt should do differently."`
	StartedAt  time.Time     `json:"started_at"`
	Duration   float64       `json:"duration" doc:"In seconds."`
	Queued     float64       `json:"queued,omitempty" doc:"How long it waited for its group first, in seconds."`
	RetryDelay float64       `json:"retry_delay,omitempty" doc:"The wait that was set after it, in seconds."`
	Waited     float64       `json:"waited,omitempty" doc:"How much of that wait has really passed, in seconds."`
}

// open reports whether the subtask is still to be completed or given up.
func (s *Subtask) open() bool { return s.completedBy == 0 && s.Status != Failed && s.Status != Skipped }

// items returns the part of an instance's name that follows its template's.
func (s *Subtask) items() string {
	if s.Template == "" {
		return ""
	}
	return strings.TrimPrefix(s.Action, s.Template)
}

// rest sets the status of an open subtask on which nothing is being done.
func (s *Subtask) rest() {
	s.Status = Pending
	if s.dormant {
		s.Status = Waiting
	} else if len(s.attempts) > 0 {
		s.Status = Retrying
	}
}

// drop takes an open subtask out of the plan.
func (s *Subtask) drop() {
	s.Status, s.NextRetryAt = Skipped, time.Time{}
	if len(s.attempts) > 0 {
		s.Status = Failed
	}
}
