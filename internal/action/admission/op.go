package admission

import "time"

// Settings is a qos.GroupQos. Zero turns each part off.
type Settings struct {
	Calls       int           `json:"calls,omitempty"`
	Per         time.Duration `json:"per_ns,omitempty"`
	Concurrency int           `json:"concurrency,omitempty"`
	Failures    int           `json:"failures,omitempty"`
	Cooldown    time.Duration `json:"cooldown_ns,omitempty"`
	RetryBudget float64       `json:"retry_budget,omitempty"`
}

// Verb is a kind of [Op].
type Verb uint8

// The verbs. Temporal's histories hold their numbers.
const (
	Look    Verb = iota // changes nothing, and answers with the Status
	Declare             // only brings the settings
	Ask                 // for an attempt
	Reserve             // the next call that the rate allows, ahead of the queue, for an undo or a reconcile
	Renew               // a permit's place
	Done                // with a call, or with a permit that was not used
	Leave               // the queue
	Open                // the breaker, until it is closed
	Close               // the breaker, and end the hold of a Retry-After
	Confirm             // a permit that has grown stale: it is given back, and asked for again from the head of the queue
)

// Op is one request to a group.
type Op struct {
	Verb Verb `json:"verb"`
	// Settings are those of a process that began to use the group at Since. Those of the latest to begin hold for all.
	Settings Settings  `json:"settings,omitzero"`
	Since    time.Time `json:"since,omitzero"`

	// Ticket, Retry and Idempotent describe the attempt that asks.
	Ticket     int  `json:"ticket,omitempty"`
	Retry      bool `json:"retry,omitempty"`
	Idempotent bool `json:"idempotent,omitempty"`

	// Permit is the one that is confirmed, or done with. Began is when its call did.
	Permit     Permit        `json:"permit,omitzero"`
	Began      time.Time     `json:"began,omitzero"`
	Result     Result        `json:"result,omitempty"`
	RetryAfter time.Duration `json:"retry_after_ns,omitempty"`

	// Places are those that are renewed For a time, beside that of the Permit. A [Reserve] is refused if its call would have
	// to wait for longer than a For that is set.
	Places []int         `json:"places,omitempty"`
	For    time.Duration `json:"for_ns,omitempty"`
}

// Result is what a call shows of its provider.
type Result uint8

// The results.
const (
	Unused   Result = iota // the call was not made
	Answered               // it succeeded, or was refused for a cause of its own
	Failed
	Limited      // the provider's own rate limit refused it
	Inconclusive // it was cut short, or its failure was expected
)

// A Permit allows one call.
type Permit struct {
	// ID is that of its place, or 0 if it needs none.
	ID int       `json:"id,omitempty"`
	At time.Time `json:"at"`
	// Probe says that its result decides whether the breaker closes.
	Probe bool `json:"probe,omitempty"`
	Retry bool `json:"retry,omitempty"`
}

// Reason is why a call has to wait.
type Reason string

// The reasons. Each is also an event.Limit.
const (
	ByRate        Reason = "rate"
	ByConcurrency Reason = "concurrency"
	ByRetryAfter  Reason = "retry_after"
	ByBreaker     Reason = "breaker"
	ByProbe       Reason = "probe"
	ByRetryBudget Reason = "retry_budget"
)

// Reply answers an [Op].
type Reply struct {
	// Wait is empty where Permit is given. Otherwise the caller asks again at Again, with its Ticket. For a [Look] at an
	// open breaker, Again is when it may have closed.
	Wait   Reason    `json:"wait,omitempty"`
	Permit Permit    `json:"permit,omitzero"`
	Again  time.Time `json:"again,omitzero"`
	Ticket int       `json:"ticket,omitempty"`
	Status *Status   `json:"status,omitempty"`
}

// Status is how a group stands.
type Status struct {
	Settings Settings
	// Open says that no call may begin, and HalfOpen that one may, as a probe.
	Open, HalfOpen, ByHand bool
	OpenUntil, HeldUntil   time.Time
	Queued, InFlight       int
	Recent, Total          Counts
}

// Counts are of calls that have been admitted, and of those among them.
type Counts struct {
	Calls    int `json:"calls,omitempty"`
	Retries  int `json:"retries,omitempty"`
	Failures int `json:"failures,omitempty"`
	Limited  int `json:"limited,omitempty"`
}

func (c *Counts) add(other Counts) {
	c.Calls, c.Retries, c.Failures, c.Limited = c.Calls+other.Calls, c.Retries+other.Retries, c.Failures+other.Failures, c.Limited+other.Limited
}
