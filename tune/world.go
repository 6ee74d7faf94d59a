package tune

import (
	"cmp"
	"errors"
	"math"
	"time"

	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/sim"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/tune/fault"
)

// world answers the calls of one run after another, as the model says.
type world struct {
	trial  *sim.Trial
	faulty faultyActions
	kinds  []fault.Kind
	errors map[fault.Kind]error
	epoch  time.Time

	rng     rng
	windows []window
	// providers and providerRng are a fleet's, or else the run's own. traffic is nil outside a fleet.
	providers   []provider
	providerRng rng
	traffic     *traffic
	// calls counts the attempts of each plain action, and draws the uses of each other stream.
	calls []uint64
	draws map[uint64]uint64
	// happened holds the idempotency keys of the attempts that took effect although they failed.
	happened map[string]bool
	// streaks holds, for each faulty action, the most attempts in a row that failed. It is nil until one has.
	streaks []uint8
}

func newWorld(trial *sim.Trial, faulty faultyActions) *world {
	return &world{
		trial: trial, draws: map[uint64]uint64{}, faulty: faulty, kinds: fault.Kinds(), epoch: sim.Epoch(), happened: map[string]bool{},
		windows: make([]window, len(faulty)), providers: make([]provider, len(faulty)), calls: make([]uint64, len(faulty)),
		errors: map[fault.Kind]error{
			fault.Failure:   errors.New("simulated failure"),
			fault.Refusal:   qos.NotApplied(errors.New("simulated refusal")),
			fault.Unknown:   qos.Unknown(errors.New("simulated unknown outcome")),
			fault.Timeout:   qos.Unknown(errors.New("simulated timeout")),
			fault.Permanent: qos.Permanent(errors.New("simulated permanent failure")),
		},
	}
}

func (w *world) begin(d rng) {
	w.rng, w.providerRng, w.streaks = d, d, nil
	if w.traffic == nil {
		clear(w.providers)
	}
	clear(w.windows)
	clear(w.calls)
	clear(w.draws)
	clear(w.happened)
}

// join makes the run that has just begun one of a fleet.
func (w *world) join(d rng, providers []provider, t *traffic) {
	w.providerRng, w.providers, w.traffic = d, providers, t
}

// nextDraw returns the random numbers for the next use of a stream.
func (w *world) nextDraw(stream uint64) rng {
	w.draws[stream]++
	return w.rng.split(stream + w.draws[stream])
}

func (w *world) Execute(now time.Time, action *engine.Action, call engine.Call) (reply sim.Reply) {
	reply.Took = declaredTime(action)
	if a := w.faultsOf(action); a != nil {
		reply = w.attempt(now, a, action, call)
	}
	if reply.Err == nil {
		reply.Output = w.output(action, call)
	}
	w.traffic.count(now, w.trial.Member(), action, reply.Err != nil)
	return reply
}

// declaredTime is what a call or an awaited event takes where its faults give no latency. A poll's duration is that of all its calls.
func declaredTime(action *engine.Action) time.Duration {
	if action.Until.For > 0 {
		return 0
	}
	return min(action.Duration, cmp.Or(action.Qos.Timeout, action.Duration))
}

// faultsOf returns those of an action of the run that is being asked about, or nil.
func (w *world) faultsOf(action *engine.Action) *faultyAction {
	return w.faulty.of(w.trial.Member(), action)
}

// draw returns the random numbers for an action's next attempt.
func (w *world) draw(a *faultyAction, action *engine.Action) rng {
	if m := w.trial.Member(); action.Template != "" || m.Parent != nil {
		return w.nextDraw(streamID(m.Name(action.Name)))
	}
	w.calls[a.index]++
	return w.rng.split(a.stream + w.calls[a.index])
}

// attempt draws how long an attempt takes, and its error.
func (w *world) attempt(now time.Time, a *faultyAction, action *engine.Action, call engine.Call) sim.Reply {
	d := w.draw(a, action)
	reply := sim.Reply{Took: cmp.Or(a.LatencyAt(d.uniform()), declaredTime(action))}
	kind, wait := w.drawFault(a, now.Sub(w.epoch), d.uniform())

	timeout := action.Qos.Timeout
	if kind == "" && (timeout == 0 || reply.Took <= timeout) {
		return reply
	}
	reply.Err = w.errors[kind]
	if wait > 0 {
		reply.Err = qos.RetryAfter(reply.Err, wait)
	}
	if kind == fault.Timeout {
		reply.Took = cmp.Or(timeout, reply.Took)
	}
	if kind == "" || (kind == fault.Unknown || kind == fault.Timeout) && d.uniform() < 0.5 {
		w.happened[call.Key] = true
	}
	if w.streaks == nil {
		w.streaks = make([]uint8, len(w.faulty))
	}
	w.streaks[a.index] = max(w.streaks[a.index], uint8(min(call.Number, math.MaxUint8)))
	return reply
}

// drawFault returns the kind of an attempt's error, if any, and the wait that it asks for.
func (w *world) drawFault(a *faultyAction, at time.Duration, draw float64) (fault.Kind, time.Duration) {
	p := &w.providers[a.service]
	if !p.outages.begun {
		p.outages.rng = w.providerRng.split(a.serviceStream)
	}
	if p.outages.isDown(a.Outages, at) {
		return cmp.Or(a.Outages.As, fault.Refusal), 0
	}
	if o := a.Provider.Outage; o.From <= at && at < o.To {
		return cmp.Or(o.As, fault.Refusal), 0
	}
	if wait := w.windows[a.service].admit(a.RateLimit, at); wait > 0 {
		return fault.Refusal, wait
	}
	if wait := p.admit(a.Provider.RateLimit, at); wait > 0 {
		if w.traffic != nil {
			w.traffic.limited++
		}
		return fault.Refusal, wait
	}
	for _, kind := range w.kinds {
		draw -= a.Rate(kind)
		if draw < 0 && kind == fault.Refusal {
			return kind, a.RetryAfter
		} else if draw < 0 {
			return kind, 0
		}
	}
	return "", 0
}

func (w *world) Reconcile(now time.Time, action *engine.Action, call engine.Call) (bool, sim.Reply) {
	reply := w.success(now, action, 0)
	if w.happened[call.Key] {
		reply.Output = w.output(action, call)
	}
	return w.happened[call.Key], reply
}

func (w *world) Compensate(now time.Time, action *engine.Action, _ engine.Call) sim.Reply {
	return w.success(now, action, action.UndoQos().Timeout)
}

// success is a call that goes well.
func (w *world) success(now time.Time, action *engine.Action, timeout time.Duration) sim.Reply {
	w.traffic.count(now, w.trial.Member(), action, false)
	if a := w.faultsOf(action); a != nil {
		return sim.Reply{Took: min(a.Latency, cmp.Or(timeout, a.Latency))}
	}
	return sim.Reply{}
}
