package cases

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/policy"
	"github.com/goapher/goapher/qos"
)

// Table returns the rows.
func Table() []Case {
	return slices.Concat(retries(), doubts(), undos(), requests(), parallel(), preferences(), impasses())
}

var (
	errBroken  = errors.New("broken")
	errTimeout = context.DeadlineExceeded
	errRefused = qos.NotApplied(errors.New("refused"))
)

func replies(errs ...error) []error { return errs }

// works is the replies of a function that is there, and never fails.
func works() []error { return []error{nil} }

func quick(q qos.ActionQos) qos.ActionQos {
	q.BackoffInitial = time.Millisecond
	return q
}

func idempotent(n int) qos.ActionQos { return quick(qos.ActionQos{MaxAttempts: n, Idempotent: true}) }

// first returns an action that gives the goal by itself.
func first(q qos.ActionQos, replies ...error) Action {
	return Action{Name: "first", Qos: q, Replies: replies}
}

// orBackup adds a dearer action that gives the goal by itself.
func orBackup(actions ...Action) []Action { return append(actions, Action{Name: "backup", Cost: 5}) }

func retries() []Case {
	flaky, broken := replies(errTimeout, errTimeout, nil), replies(errBroken)
	ending := func(how qos.Exhausted) qos.ActionQos {
		q := idempotent(2)
		q.OnExhausted = how
		return q
	}
	return []Case{
		{Name: "flaky without QoS", Actions: []Action{first(qos.ActionQos{}, flaky...)},
			Status: graph.GoalAchieved, Calls: "first first first", Replans: 2, MaybeApplied: "first"},
		{Name: "flaky with 3 attempts", Actions: []Action{first(idempotent(3), flaky...)},
			Status: graph.GoalAchieved, Calls: "first first first"},
		{Name: "flaky with 2 attempts", Actions: []Action{first(idempotent(2), flaky...)},
			Status: graph.GoalAchieved, Calls: "first first first", Replans: 1},
		{Name: "flaky past MaxActions", Actions: []Action{first(idempotent(5), flaky...)}, Policy: policy.MaxActions(2),
			Status: graph.Terminated, Calls: "first first", MaybeApplied: "first"},
		{Name: "flaky just within MaxActions", Actions: []Action{first(idempotent(3), flaky...)}, Policy: policy.MaxActions(3),
			Status: graph.GoalAchieved, Calls: "first first first"},
		{Name: "flaky FireOnce with a backup", Actions: orBackup(first(qos.FireOnce, flaky...)),
			Status: graph.InDoubt, Calls: "first"},
		{Name: "broken FireOnce", Actions: []Action{first(qos.FireOnce, broken...)},
			Status: graph.ActionFailed, Calls: "first"},
		{Name: "broken FireOnce with a backup", Actions: orBackup(first(qos.FireOnce, broken...)),
			Status: graph.GoalAchieved, Calls: "first backup", Replans: 1},
		{Name: "broken idempotent with a backup", Actions: orBackup(first(idempotent(3), broken...)),
			Status: graph.GoalAchieved, Calls: "first first first backup", Replans: 1},
		{Name: "broken unsafe with a backup", Actions: orBackup(first(quick(qos.ActionQos{MaxAttempts: 3}), broken...)),
			Status: graph.GoalAchieved, Calls: "first backup", Replans: 1},
		{Name: "broken without QoS", Actions: []Action{first(qos.ActionQos{}, broken...)},
			Status: graph.Terminated, Calls: strings.Repeat("first ", 11), Replans: 10},
		{Name: "banned when exhausted", Actions: []Action{first(ending(qos.ExhaustedBan), broken...)},
			Status: graph.ActionFailed, Calls: "first first"},
		{Name: "aborts when exhausted", Actions: orBackup(first(ending(qos.ExhaustedAbort), broken...)),
			Status: graph.ActionFailed, Calls: "first first"},
		{Name: "AtMostOnce is refused three times", Actions: []Action{first(quick(qos.AtMostOnce), errRefused)},
			Status: graph.ActionFailed, Calls: "first first first"},
		{Name: "returns false for its effect", Actions: orBackup(first(qos.FireOnce, errDeclined)),
			Status: graph.GoalAchieved, Calls: "first backup", Replans: 1, NoUndo: "first"},
	}
}

func doubts() []Case {
	pay := func(q qos.ActionQos, findings []error, replies ...error) []Action {
		return orBackup(Action{Name: "pay", Qos: quick(q), Replies: replies, Findings: findings})
	}
	strict := idempotent(2)
	strict.Strict = true
	patient := pay(qos.FireOnce, replies(errBroken, errBroken, nil), errTimeout)
	patient[0].With = func(a *goap.ActionSpec) { a.ReconcileQos = idempotent(3) }
	lookup := pay(qos.ActionQos{}, nil, errTimeout)
	lookup[0].With = func(a *goap.ActionSpec) { a.ReadOnly = true }
	return []Case{
		{Name: "a plain failure that had happened", Actions: pay(qos.FireOnce, works(), errBroken),
			Status: graph.GoalAchieved, Calls: "pay ?pay"},
		{Name: "a plain failure that had not happened", Actions: pay(qos.ActionQos{MaxAttempts: 3}, replies(errNotHappened), errBroken),
			Status: graph.GoalAchieved, Calls: "pay ?pay backup", Replans: 1},
		{Name: "a plain failure of which nothing is found", Actions: pay(qos.FireOnce, replies(errBroken), errBroken),
			Status: graph.GoalAchieved, Calls: "pay ?pay backup", Replans: 1},
		{Name: "a permanent failure is not reconciled", Actions: pay(qos.AtMostOnce, works(), qos.Permanent(errBroken)),
			Status: graph.GoalAchieved, Calls: "pay backup", Replans: 1},
		{Name: "AtMostOnce doubts a plain failure", Actions: pay(qos.AtMostOnce, nil, errBroken),
			Status: graph.InDoubt, Calls: "pay"},
		{Name: "AtMostOnce is tried again after a no", Actions: pay(qos.AtMostOnce, replies(errNotHappened), errBroken, nil),
			Status: graph.GoalAchieved, Calls: "pay ?pay pay"},
		{Name: "reconcile is retried", Actions: patient,
			Status: graph.GoalAchieved, Calls: "pay ?pay ?pay ?pay"},
		{Name: "an open outcome is reported", Actions: pay(idempotent(2), nil, errTimeout, errRefused),
			Status: graph.GoalAchieved, Calls: "pay pay backup", Replans: 1, MaybeApplied: "pay"},
		{Name: "that of a read-only action is not", Actions: lookup,
			Status: graph.GoalAchieved, Calls: "pay backup", Replans: 1},
		{Name: "a strict action leaves no outcome open", Actions: pay(strict, nil, errTimeout, errRefused),
			Status: graph.InDoubt, Calls: "pay pay"},
		{Name: "resolved as applied", Actions: pay(qos.FireOnce, nil, errTimeout), Requests: []Request{{graph.InDoubt, graph.Applied}},
			Status: graph.GoalAchieved, Calls: "pay"},
		{Name: "resolved as not applied", Actions: pay(qos.AtMostOnce, nil, errTimeout, nil), Requests: []Request{{graph.InDoubt, graph.NotApplied}},
			Status: graph.GoalAchieved, Calls: "pay pay"},
		{Name: "reconciled on resuming", Actions: pay(qos.FireOnce, replies(errBroken, nil), errTimeout), Requests: []Request{{graph.InDoubt, Resume}},
			Status: graph.GoalAchieved, Calls: "pay ?pay ?pay"},
	}
}

func charge(undos ...error) Action {
	return Action{Name: "charge", Gives: "paid", Qos: qos.FireOnce, Undos: undos}
}

func ship(q qos.ActionQos, replies ...error) Action {
	return Action{Name: "ship", Needs: "paid", Qos: q, Replies: replies}
}

func undos() []Case {
	reserve, reserved := Action{Name: "reserve", Gives: "reserved", Undos: works()}, charge(nil)
	reserved.Needs = "reserved"
	lost, half := ship(qos.FireOnce, errBroken), first(idempotent(2), errBroken, nil)
	half.Undos, half.With = works(), func(a *goap.ActionSpec) { a.CompensateFailed = true }
	rejected := first(qos.ActionQos{}, nil, qos.Permanent(errBroken))
	rejected.With = func(a *goap.ActionSpec) {
		a.EffectValidator = func(context.Context, goap.State, goap.State) error { return errBroken }
	}
	// Cash is taken only where the card has not been charged.
	refundUnanswered := []Action{charge(errTimeout), ship(qos.ActionQos{}, errBroken, errBroken, nil), {Name: "cash", Needs: "!paid", Cost: 9}}
	return []Case{
		{Name: "a rollback", Actions: []Action{reserve, reserved, lost},
			Status: graph.ActionFailed, Calls: "reserve charge ship -charge -reserve", Compensated: "charge reserve"},
		{Name: "an abandoned step is undone", Actions: orBackup(charge(nil), lost),
			Status: graph.GoalAchieved, Calls: "charge ship backup -charge", Replans: 1, Compensated: "charge"},
		{Name: "a failed undo needs attention", Actions: orBackup(charge(errBroken), lost),
			Status: graph.GoalAchieved, Calls: "charge ship backup -charge", Replans: 1, NeedsAttention: true},
		{Name: "until a rollback succeeds", Actions: []Action{charge(errBroken, errBroken, nil), lost},
			Requests: []Request{{graph.ActionFailed, Rollback}, {graph.ActionFailed, Rollback}},
			Status:   graph.ActionFailed, Calls: "charge ship -charge -charge -charge", Compensated: "charge"},
		{Name: "or until it is dismissed", Actions: []Action{charge(errBroken), lost},
			Requests: []Request{{graph.ActionFailed, Dismiss}, {graph.ActionFailed, Dismiss}},
			Status:   graph.ActionFailed, Calls: "charge ship -charge"},
		{Name: "half an attempt is undone", Actions: []Action{half},
			Status: graph.GoalAchieved, Calls: "first -first first", Compensated: "first"},
		{Name: "a rejected attempt has no undo", Actions: []Action{rejected},
			Status: graph.ActionFailed, Calls: "first first", Replans: 1, NoUndo: "first"},
		{Name: "an undo with no answer had happened", Actions: refundUnanswered, Requests: []Request{{graph.InDoubt, graph.Applied}},
			Status: graph.GoalAchieved, Calls: "charge ship ship -charge cash", Replans: 2, Compensated: "charge"},
		{Name: "an undo with no answer had not", Actions: refundUnanswered, Requests: []Request{{graph.InDoubt, graph.NotApplied}},
			Status: graph.GoalAchieved, Calls: "charge ship ship -charge ship", Replans: 2, NeedsAttention: true},
	}
}

func requests() []Case {
	gated, pausing := ship(qos.FireOnce), charge(nil)
	gated.With, pausing.Replies = func(a *goap.ActionSpec) { a.RequireApproval = true }, replies(errPause)
	return []Case{
		{Name: "approved", Actions: []Action{charge(nil), gated},
			Requests: []Request{{graph.AwaitingApproval, Resume}, {graph.AwaitingApproval, graph.Approved}},
			Status:   graph.GoalAchieved, Calls: "charge ship"},
		{Name: "denied", Actions: orBackup(charge(nil), gated), Requests: []Request{{graph.AwaitingApproval, graph.Denied}},
			Status: graph.GoalAchieved, Calls: "charge backup -charge", Replans: 1, Compensated: "charge"},
		{Name: "cancelled while awaiting approval", Actions: []Action{charge(nil), gated}, Requests: []Request{{graph.AwaitingApproval, Cancel}},
			Status: graph.Cancelled, Calls: "charge -charge", Compensated: "charge"},
		{Name: "paused and resumed", Actions: []Action{pausing, ship(qos.FireOnce)}, Requests: []Request{{graph.Paused, Resume}},
			Status: graph.GoalAchieved, Calls: "charge ship"},
		{Name: "paused by a sensor", Actions: []Action{charge(nil), ship(qos.FireOnce)}, BrokenSensor: true, Requests: []Request{{graph.Paused, Resume}},
			Status: graph.GoalAchieved, Calls: "charge ship"},
		{Name: "paused and cancelled", Actions: []Action{charge(nil), ship(qos.FireOnce)}, BrokenSensor: true, Requests: []Request{{graph.Paused, Cancel}},
			Status: graph.Cancelled, Calls: "charge -charge", Compensated: "charge"},
	}
}

func parallel() []Case {
	order := func(packing ...error) []Action {
		return []Action{charge(nil), {Name: "pack", Gives: "packed", Qos: qos.FireOnce, Replies: packing}, {Name: "ship", Needs: "paid packed"}}
	}
	return []Case{
		{Name: "parallel steps", Actions: order(), Parallel: 2,
			Status: graph.GoalAchieved, Calls: "charge pack ship"},
		{Name: "one of two parallel steps fails", Actions: order(errBroken), Parallel: 2,
			Status: graph.ActionFailed, Calls: "charge pack -charge", Compensated: "charge"},
		{Name: "one of two parallel steps is in doubt", Actions: order(errTimeout), Parallel: 2, Requests: []Request{{graph.InDoubt, graph.Applied}},
			Status: graph.GoalAchieved, Calls: "charge pack ship"},
	}
}
