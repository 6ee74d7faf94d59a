package event

// Reconciled is the answer of an action's Reconcile function about an unknown outcome.
type Reconciled struct {
	Action   string `json:"action"`
	ID       int    `json:"id"`
	Happened bool   `json:"happened"`
	// Error is set where there was no answer.
	Error string `json:"error,omitempty"`
}

// Doubted says that only a person can settle an attempt. The run is suspended once nothing else is in flight.
type Doubted struct {
	Action string `json:"action"`
	ID     int    `json:"id"`
	Reason string `json:"reason"`
}

// Resolved is a person's word on an attempt that was in doubt.
type Resolved struct {
	Action  string `json:"action"`
	ID      int    `json:"id"`
	Applied bool   `json:"applied"`
}

// Kind returns "reconciled".
func (Reconciled) Kind() string { return "reconciled" }

// Kind returns "doubted".
func (Doubted) Kind() string { return "doubted" }

// Kind returns "resolved".
func (Resolved) Kind() string { return "resolved" }
