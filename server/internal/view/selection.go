package view

import (
	"slices"
	"time"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
)

// A Selection is the parameters that choose tasks.
type Selection struct {
	Statuses       []string  `query:"status" enum:"pending,running,paused,awaiting_approval,in_doubt,waiting,goal_achieved,no_plan,action_failed,terminated,cancelled,in_progress,suspended,completed,failed" doc:"Statuses or queues, with commas between them."`
	Domain         string    `query:"domain" maxLength:"200"`
	Text           string    `query:"q" maxLength:"200" doc:"Text in the id, the title, the submitted state or an error, in any letter case. Masked values are not searched."`
	FailedAction   string    `query:"failed_action" maxLength:"1000"`
	Cause          string    `query:"cause" maxLength:"1000"`
	NeedsAttention bool      `query:"needs_attention" doc:"Only the tasks that do."`
	Since          time.Time `query:"since" doc:"Created at this time or later."`
	Until          time.Time `query:"until" doc:"Created before this time."`
}

// Query returns the selection as a store takes it.
func (s Selection) Query() graph.Query {
	q := graph.Query{Text: s.Text, FailedAction: s.FailedAction, Cause: s.Cause, NeedsAttention: s.NeedsAttention, Since: s.Since, Until: s.Until}
	q.Name = s.Domain
	for _, status := range event.Statuses() {
		if slices.Contains(s.Statuses, string(status)) || slices.Contains(s.Statuses, string(QueueOf(status))) {
			q.Statuses = append(q.Statuses, status)
		}
	}
	return q
}
