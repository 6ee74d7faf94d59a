package goaptest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/run/sim"
	"github.com/goapher/goapher/qos"
)

// A Reply is how one call goes. The zero value is [Succeed].
type Reply struct {
	sim sim.Reply
	// applied says that the action took effect, although the call failed.
	applied bool
	// timesOut says that it takes as long as the timeout allows.
	timesOut bool
	// never says that what is waited for does not come.
	never bool
	// extra counts the calls that it answers beyond the first.
	extra int
	// source is the call that made it. It is empty for [Succeed].
	source string
}

// Succeed is a call that goes well. Each key that the action produces gets its stand-in from the scenario. Without
// one, an outcome is as the plan assumes, a list has the one item "<key>", and any other key holds "<key>".
func Succeed() Reply { return Reply{} }

// Return is an attempt that goes well and returns a state, such as an outcome or a list.
func Return(output goap.State) Reply { return Succeed().Returning(output) }

// Error is a call that returns err, which may be marked with the classes of package qos.
func Error(err error) Reply {
	return failure(fmt.Sprintf("Error(errors.New(%q))", fmt.Sprint(err)), err)
}

// Fail is a call that returns a plain error.
func Fail() Reply { return failure("Fail()", errors.New("scripted failure")) }

// FailPermanently is a call that returns an error marked with qos.Permanent.
func FailPermanently() Reply {
	return failure("FailPermanently()", qos.Permanent(errors.New("scripted permanent failure")))
}

// Refuse is a call that returns an error marked with qos.NotApplied: nothing happened.
func Refuse() Reply { return failure("Refuse()", qos.NotApplied(errors.New("scripted refusal"))) }

// TimeOut is a call whose outcome is unknown. It takes the action's Timeout, if there is one.
// In truth nothing happened, unless [Reply.Applied] says otherwise.
func TimeOut() Reply {
	r := failure("TimeOut()", fmt.Errorf("scripted timeout: %w", context.DeadlineExceeded))
	r.timesOut = true
	return r
}

// Never is an event that does not come, a poll that goes on failing, or an approval that is not answered.
// The wait lasts until its time is up or, where it has no limit, the run is left suspended.
func Never() Reply {
	r := failure("Never()", errNever)
	r.never = true
	return r
}

// Reject is an attempt that happens, and whose result the action's validator refuses.
func Reject() Reply {
	r := failure("Reject()", errors.New("scripted rejection"))
	r.sim.Rejected = true
	return r
}

func failure(source string, err error) Reply {
	return Reply{sim: sim.Reply{Err: err}, source: source}
}

// Applied says that the call took effect although it failed, as Reconcile or a person will find.
func (r Reply) Applied() Reply {
	r.applied = true
	return r
}

// Returning gives the state that the call returns or, where it failed and took effect, the one that Reconcile or a
// person will find.
func (r Reply) Returning(output goap.State) Reply {
	r.sim.Output = output
	return r
}

// Output returns the state that was given to [Return] or [Reply.Returning].
func (r Reply) Output() goap.State { return r.sim.Output }

// Times gives the reply to n calls in a row.
func (r Reply) Times(n int) Reply {
	r.extra = n - 1
	return r
}

// Always gives the reply to every call from then on.
func (r Reply) Always() Reply { return r.Times(math.MaxInt) }

// After makes the call take d. Where that is longer than its timeout, the outcome is unknown. An event, or the answer
// to an approval, comes so long after the wait for it begins.
func (r Reply) After(d time.Duration) Reply {
	r.sim.Took, r.timesOut = max(d, 0), false
	return r
}

// Spending makes the call report that it used an amount of a resource, as with graph.Spend.
func (r Reply) Spending(resource string, amount float64) Reply {
	r.sim.Spent = maps.Collect(maps.All(r.sim.Spent))
	r.sim.Spent[resource] += amount
	return r
}

// String returns the reply as Go code. Of the error given to [Error], it shows only the message.
func (r Reply) String() string {
	code := "goaptest." + cmp.Or(r.source, "Succeed()")
	if output := r.sim.Output; output != nil && r.source == "" {
		code = fmt.Sprintf("goaptest.Return(%#v)", output)
	} else if output != nil {
		code += fmt.Sprintf(".Returning(%#v)", output)
	}
	if r.applied {
		code += ".Applied()"
	}
	if r.sim.Took > 0 {
		code += fmt.Sprintf(".After(%d /* %[1]v */)", r.sim.Took)
	}
	for _, resource := range slices.Sorted(maps.Keys(r.sim.Spent)) {
		code += fmt.Sprintf(".Spending(%q, %v)", resource, r.sim.Spent[resource])
	}
	switch r.extra {
	case 0:
		return code
	case math.MaxInt - 1:
		return code + ".Always()"
	}
	return fmt.Sprintf("%s.Times(%d)", code, r.extra+1)
}

// happens reports whether the call takes effect.
func (r Reply) happens() bool { return r.sim.Err == nil || r.sim.Rejected || r.applied }

func (r Reply) under(timeout time.Duration) sim.Reply {
	if r.timesOut {
		r.sim.Took = timeout
	}
	return r.sim
}
