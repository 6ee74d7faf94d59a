package domain

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/text/document"
	"github.com/goapher/goapher/tune/fault"
)

// faultKeys is how an action goes wrong in a simulation, and how single instances of it do.
type faultKeys struct {
	own       fault.Profile
	instances map[string]fault.Profile
}

func faults() shape[faultKeys] {
	type f = faultKeys
	instance := defined("instance_faults", convert(newTable(profileKeys()...).shape(), func(p fault.Profile) (fault.Profile, error) { return p, p.Validate() }))
	keys := append(within(func(f *f) *fault.Profile { return &f.own }, profileKeys()...),
		field("instances", "The faults of single instances of a template, by name, in place of these.", mapOf(instance),
			func(f *f, m map[string]fault.Profile) { f.instances = m }))
	return defined("faults", convert(newTable(keys...).shape(), func(f f) (f, error) { return f, f.own.Validate() }))
}

// addTo puts the faults of the action at n into the file's model.
func (f faultKeys) addTo(d *decoder, n *document.Node, action goap.ActionSpec) {
	if f.own != (fault.Profile{}) {
		d.faults[action.Name] = f.own
	}
	for _, name := range slices.Sorted(maps.Keys(f.instances)) {
		switch {
		case len(action.ForEach) == 0:
			d.failf(lookup(n, "faults"), `faults: "instances" needs "for_each"`)
			return
		case !strings.HasPrefix(name, action.Name+"/"):
			d.failf(lookup(n, "faults"), "faults: %q is not the name of one of its instances, which begin with %q", name, action.Name+"/")
		}
		d.faults[name] = f.instances[name]
	}
}

func profileKeys() []key[fault.Profile] {
	type p = fault.Profile
	rate := func(name, doc string, set func(*p, float64)) key[p] {
		return field(name, "The chance that an attempt "+doc, fraction(), set)
	}
	return []key[p]{
		rate("failure_rate", "fails with a plain error.", func(p *p, f float64) { p.FailureRate = f }),
		rate("refusal_rate", "is refused: nothing happened.", func(p *p, f float64) { p.RefusalRate = f }),
		rate("unknown_rate", "fails, and may have happened.", func(p *p, f float64) { p.UnknownRate = f }),
		rate("timeout_rate", "hangs until qos.timeout, and may have happened; or that an awaited event never comes.", func(p *p, f float64) { p.TimeoutRate = f }),
		rate("permanent_rate", "fails for good.", func(p *p, f float64) { p.PermanentRate = f }),
		field("retry_after", "The wait that a refusal asks for.", duration(), func(p *p, d time.Duration) { p.RetryAfter = d }),
		field("latency", "The time that an attempt, a poll or an awaited event takes; with latency_p99, its median.", duration(), func(p *p, d time.Duration) { p.Latency = d }),
		field("latency_p99", "The time that one attempt in a hundred passes.", duration(), func(p *p, d time.Duration) { p.LatencyP99 = d }),
		field("outages", "Periods in which every attempt fails. The action's group shares them.", outages(),
			func(p *p, o fault.Outages) { p.Outages = o }),
		field("rate_limit", "How many of a run's calls are admitted. The action's group shares it.", rateLimit(),
			func(p *p, l fault.RateLimit) { p.RateLimit = l }),
		field("provider", "Faults that all the runs of a fleet meet together. The action's group shares them.", provider(),
			func(p *p, shared fault.Provider) { p.Provider = shared }),
	}
}

func provider() shape[fault.Provider] {
	type o = fault.Outage
	outage := newTable(
		field("from", "When it begins, from the arrival of the first run. Default: 0s.", duration(), func(o *o, d time.Duration) { o.From = d }),
		required(field("to", "When it ends.", period(), func(o *o, d time.Duration) { o.To = d })),
		field("as", "How attempts fail meanwhile. Default: refusal.", faultKind(), func(o *o, kind fault.Kind) { o.As = kind }),
	)
	return newTable(
		field("outage", "A period in which every attempt fails.", outage.shape(), func(p *fault.Provider, o o) { p.Outage = o }),
		field("rate_limit", "How many calls it takes from all runs together.", rateLimit(), func(p *fault.Provider, l fault.RateLimit) { p.RateLimit = l }),
	).shape()
}

func faultKind() shape[fault.Kind] {
	kinds := map[string]fault.Kind{}
	for _, kind := range fault.Kinds() {
		kinds[string(kind)] = kind
	}
	return choice(kinds)
}

func outages() shape[fault.Outages] {
	type o = fault.Outages
	return newTable(
		required(field("mean_up", "The mean time between outages.", period(), func(o *o, d time.Duration) { o.MeanUp = d })),
		required(field("mean_down", "The mean length of an outage.", period(), func(o *o, d time.Duration) { o.MeanDown = d })),
		field("as", "How attempts fail meanwhile. Default: refusal.", faultKind(), func(o *o, kind fault.Kind) { o.As = kind }),
	).shape()
}

func rateLimit() shape[fault.RateLimit] {
	type l = fault.RateLimit
	return newTable(
		required(field("calls", "The calls admitted in one window.", count(1), func(l *l, n int) { l.Calls = n })),
		required(field("per", "The length of a window.", period(), func(l *l, d time.Duration) { l.Per = d })),
	).shape()
}

func fraction() shape[float64] {
	return scalar("a fraction from 0 to 1, such as 0.3", jsonschema.Schema{Type: "number", Minimum: new(0.0), Maximum: new(1.0)},
		func(n *document.Node) (float64, bool) {
			f, ok := finite(n)
			return f, ok && f >= 0 && f <= 1
		})
}

// period is a duration above 0.
func period() shape[time.Duration] {
	return convert(duration(), func(d time.Duration) (time.Duration, error) {
		if d == 0 {
			return 0, errors.New("it must be longer than 0")
		}
		return d, nil
	})
}

// checkFaults finds groups that disagree about what they share, and hands the model to the planner if the file asks.
func (dom *Domain) checkFaults(d *decoder, failureAware bool) {
	if d.found > 0 || len(dom.Faults) == 0 && !failureAware {
		return
	}
	rates, err := dom.Faults.SuccessRates(dom.Actions)
	for _, cause := range leaves(err) {
		if wrong, ok := errors.AsType[*goap.DefinitionError](cause); ok {
			d.report(dom.line(wrong.Index), fmt.Errorf("action %q: faults: %w", wrong.Action, wrong.Err))
		}
	}
	if failureAware {
		dom.Config.Planning.SuccessRates = rates
	}
}
