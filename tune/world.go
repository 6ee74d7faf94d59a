package tune

import (
	"cmp"
	"errors"
	"math"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/internal/run/sim"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/tune/fault"
)

// faultyAction is an action that has faults.
type faultyAction struct {
	fault.Profile
	// index numbers the faulty actions. service is the index of the first of its group.
	index, service        int
	stream, serviceStream uint64
}

// faultyActions returns the faulty actions of a resolved model.
func faultyActions(actions []goap.ActionSpec, model fault.Model) map[string]*faultyAction {
	faulty, firsts := map[string]*faultyAction{}, map[string]int{}
	for _, action := range actions {
		profile, ok := model[action.Name]
		if !ok {
			continue
		}
		service := serviceOf(action)
		if _, known := firsts[service]; !known {
			firsts[service] = len(faulty)
		}
		faulty[action.Name] = &faultyAction{profile, len(faulty), firsts[service], streamID(action.Name), ^streamID(service)}
	}
	return faulty
}

// serviceOf names what an action shares its outages with.
func serviceOf(action goap.ActionSpec) string {
	if action.Group != "" {
		return "group " + action.Group
	}
	return "action " + action.Name
}

// world answers the calls of one run after another, as the model says.
type world struct {
	faulty map[string]*faultyAction
	kinds  []fault.Kind
	errors map[fault.Kind]error
	epoch  time.Time

	rng      rng
	services []service
	calls    []uint64
	// happened holds the idempotency keys of the attempts that took effect although they failed.
	happened map[string]bool
	// streaks holds, for each faulty action, the most attempts in a row that failed. It is nil until one has.
	streaks []uint8
}

func newWorld(faulty map[string]*faultyAction) *world {
	return &world{
		faulty: faulty, kinds: fault.Kinds(), epoch: sim.Epoch(), happened: map[string]bool{},
		services: make([]service, len(faulty)), calls: make([]uint64, len(faulty)),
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
	w.rng, w.streaks = d, nil
	clear(w.services)
	clear(w.calls)
	clear(w.happened)
}

func (w *world) Execute(now time.Time, action *engine.Action, call engine.Call) sim.Reply {
	a := w.faulty[action.Name]
	if a == nil {
		return sim.Reply{}
	}
	w.calls[a.index]++
	d := w.rng.split(a.stream + w.calls[a.index])
	reply := sim.Reply{Took: a.LatencyAt(d.uniform())}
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
	s := &w.services[a.service]
	if !s.begun {
		s.rng = w.rng.split(a.serviceStream)
	}
	if s.isDown(a.Outages, at) {
		return cmp.Or(a.Outages.As, fault.Refusal), 0
	}
	if wait := s.admit(a.RateLimit, at); wait > 0 {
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

func (w *world) Reconcile(_ time.Time, action *engine.Action, call engine.Call) (bool, sim.Reply) {
	return w.happened[call.Key], w.success(action, 0)
}

func (w *world) Compensate(_ time.Time, action *engine.Action, _ engine.Call) sim.Reply {
	return w.success(action, action.UndoQos().Timeout)
}

// success is a call that goes well.
func (w *world) success(action *engine.Action, timeout time.Duration) sim.Reply {
	if a := w.faulty[action.Name]; a != nil {
		return sim.Reply{Took: min(a.Latency, cmp.Or(timeout, a.Latency))}
	}
	return sim.Reply{}
}
