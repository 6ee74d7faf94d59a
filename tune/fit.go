package tune

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/sim"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/tune/fault"
)

// Fitted is a fault model, with the amount of evidence for it.
type Fitted struct {
	// Model has a profile for each action that was attempted, and for no other.
	Model fault.Model
	// Attempts counts the attempts that each profile rests on.
	Attempts map[string]int
	// Durations holds the median time of each action's successful attempts.
	Durations map[string]time.Duration
	// Chances holds those of each outcome that lists its values and has come.
	Chances []FittedChances
}

// Fit estimates the faults of actions from the journals of recorded runs, whose entries may come in any order.
// It passes over other actions, repeated entries, and attempts that a crash cut short. The attempts of all a template's
// instances go into one profile, under its name. A wait for an event that ran out counts as a timeout. Sleeps, polls
// and sub-goals are not fitted.
//
// The attempts of each Group are put on one time line, across the runs. Where failures bunch together there more than
// chance explains, outages are fitted by maximum likelihood; so the runs' clocks must agree, and the runs should call
// the same service. A rate limit shows as refusals with a RetryAfter. Figures are rounded to three digits.
func Fit(actions []goap.ActionSpec, entries []event.Entry) Fitted {
	fitted := Fitted{Model: fault.Model{}, Attempts: map[string]int{}, Durations: map[string]time.Duration{}}
	fitted.Chances = fitChances(actions, entries)
	for _, line := range timeLines(actions, entries) {
		outages := fitOutages(line)
		byAction := map[string][]observation{}
		for _, o := range line {
			byAction[o.action] = append(byAction[o.action], o)
		}
		for action, own := range byAction {
			profile := fitProfile(own)
			profile.Outages = outages
			fitted.Model[action], fitted.Attempts[action] = profile, len(own)
			if d := fitDuration(own); d > 0 {
				fitted.Durations[action] = d
			}
		}
	}
	return fitted
}

// An observation is one recorded attempt.
type observation struct {
	action           string
	began            time.Time
	took, retryAfter time.Duration
	// kind is "" for a success.
	kind fault.Kind
	// down is the chance that it came during an outage.
	down float64
}

// place tells an entry from all others.
type place struct {
	run  string
	seq  int
	time int64
}

func placeOf(entry event.Entry) place { return place{entry.Run, entry.Seq, entry.Time.UnixNano()} }

// timeLines returns the attempts on each service, in the order in which they began.
func timeLines(actions []goap.ActionSpec, entries []event.Entry) map[string][]observation {
	names := sim.NewNames(actions)
	lines, seen := map[string][]observation{}, map[place]bool{}
	for _, entry := range entries {
		e, finished := entry.Event.(event.AttemptFinished)
		action, at := names.Declared(e.Action), placeOf(entry)
		if !finished || action == nil || seen[at] || cutShort(e) || !fittable(action) || names.Owner(e.Action) != "" {
			continue
		}
		seen[at] = true
		service, kind := serviceOf(*action), kindOf(e, action.Qos)
		if action.Await.Event != "" && e.Outcome == event.OutcomeFailed {
			kind = fault.Timeout
		} else if action.Await.Event != "" {
			kind = "" // it came, whatever became of its values
		}
		lines[service] = append(lines[service], observation{
			action: action.Name, began: entry.Time.Add(-e.Took), took: max(e.Took, 0), retryAfter: e.Failure.RetryAfter, kind: kind,
		})
	}
	for _, line := range lines {
		slices.SortStableFunc(line, func(a, b observation) int { return a.began.Compare(b.began) })
	}
	return lines
}

// fittable reports whether an action has faults of its own that its attempts show.
func fittable(a *goap.ActionSpec) bool { return a.Sleep == 0 && a.Subgoal == nil && a.Until.For == 0 }

// cutShort reports an attempt that says nothing of its action: it was never made or was withdrawn, or a crash
// left no trace of its end.
func cutShort(e event.AttemptFinished) bool {
	return e.Outcome == event.OutcomeSkipped || e.Outcome == event.OutcomeWithdrawn || e.Outcome == event.OutcomeUnknown && e.Took == 0 && e.Err == nil
}

func kindOf(e event.AttemptFinished, q qos.ActionQos) fault.Kind {
	switch {
	case e.Outcome == event.OutcomeSucceeded:
		return ""
	case e.Failure.Unknown && q.Timeout > 0 && e.Took >= q.Timeout:
		return fault.Timeout
	case e.Failure.Unknown:
		return fault.Unknown
	case e.Failure.Permanent, e.Failure.Abort:
		return fault.Permanent
	case e.Failure.NotApplied:
		return fault.Refusal
	}
	return fault.Failure
}

// fitProfile estimates all but the outages, from the attempts outside them.
func fitProfile(attempts []observation) fault.Profile {
	var up float64
	var latencies, waits []time.Duration
	failed := map[fault.Kind]float64{}
	for _, o := range attempts {
		up += 1 - o.down
		failed[o.kind] += 1 - o.down
		if o.kind == "" {
			latencies = append(latencies, o.took)
		}
		if o.kind == fault.Refusal && o.down < 0.5 {
			waits = append(waits, o.retryAfter)
		}
	}
	if len(latencies) == 0 {
		for _, o := range attempts {
			latencies = append(latencies, o.took)
		}
	}
	// Rounding each rate down keeps their sum within 1.
	rate := func(kind fault.Kind) float64 { return math.Floor(1000*failed[kind]/max(up, 1e-9)+1e-6) / 1000 }
	p := fault.Profile{
		FailureRate: rate(fault.Failure), RefusalRate: rate(fault.Refusal), UnknownRate: rate(fault.Unknown),
		TimeoutRate: rate(fault.Timeout), PermanentRate: rate(fault.Permanent), Latency: percentile(latencies, 0.5),
	}
	if p.RefusalRate > 0 {
		p.RetryAfter = percentile(waits, 0.5)
	}
	if slow := percentile(latencies, 0.99); p.Latency > 0 && slow > p.Latency+p.Latency/10 {
		p.LatencyP99 = slow
	}
	return p
}

// longestFitted is the longest latency or wait that a fitted profile has.
const longestFitted = 7 * 24 * time.Hour

func percentile(values []time.Duration, q float64) time.Duration {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return rounded(min(quantile(values, q).Value, longestFitted).Seconds())
}

// rounded keeps three digits of a number of seconds.
func rounded(seconds float64) time.Duration {
	short, _ := strconv.ParseFloat(strconv.FormatFloat(max(seconds, 0), 'g', 3, 64), 64)
	return time.Duration(math.Round(short * float64(time.Second)))
}
