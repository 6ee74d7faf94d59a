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

// actor is an action that has faults.
type actor struct {
	fault.Profile
	// index numbers the actors. service is the index of the first of its group.
	index, service          int
	purpose, servicePurpose uint64
}

// cast returns the actors of a resolved model.
func cast(actions []goap.ActionSpec, model fault.Model) map[string]*actor {
	actors, firsts := map[string]*actor{}, map[string]int{}
	for _, action := range actions {
		profile, faulty := model[action.Name]
		if !faulty {
			continue
		}
		service := serviceOf(action)
		if _, known := firsts[service]; !known {
			firsts[service] = len(actors)
		}
		actors[action.Name] = &actor{profile, len(actors), firsts[service], purpose(action.Name), ^purpose(service)}
	}
	return actors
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
	actors map[string]*actor
	kinds  []fault.Kind
	errors map[fault.Kind]error
	epoch  time.Time

	dice     dice
	services []service
	calls    []uint64
	// happened holds the idempotency keys of the attempts that took effect although they failed.
	happened map[string]bool
	// streaks holds, for each actor, the most attempts in a row that failed. It is nil until one has.
	streaks []uint8
}

func newWorld(actors map[string]*actor) *world {
	return &world{
		actors: actors, kinds: fault.Kinds(), epoch: sim.Epoch(), happened: map[string]bool{},
		services: make([]service, len(actors)), calls: make([]uint64, len(actors)),
		errors: map[fault.Kind]error{
			fault.Failure:   errors.New("simulated failure"),
			fault.Refusal:   qos.NotApplied(errors.New("simulated refusal")),
			fault.Unknown:   qos.Unknown(errors.New("simulated unknown outcome")),
			fault.Timeout:   qos.Unknown(errors.New("simulated timeout")),
			fault.Permanent: qos.Permanent(errors.New("simulated permanent failure")),
		},
	}
}

func (w *world) begin(d dice) {
	w.dice, w.streaks = d, nil
	clear(w.services)
	clear(w.calls)
	clear(w.happened)
}

func (w *world) Execute(now time.Time, action *engine.Action, call engine.Call) sim.Reply {
	a := w.actors[action.Name]
	if a == nil {
		return sim.Reply{}
	}
	w.calls[a.index]++
	d := w.dice.fork(a.purpose + w.calls[a.index])
	reply := sim.Reply{Took: a.LatencyAt(d.uniform())}
	kind, wait := w.strike(a, now.Sub(w.epoch), d.uniform())

	timeout := action.Qos.Timeout
	if kind == "" && (timeout == 0 || reply.Took <= timeout) {
		return reply
	}
	if reply.Err = w.errors[kind]; wait > 0 {
		reply.Err = qos.RetryAfter(reply.Err, wait)
	}
	if kind == fault.Timeout {
		reply.Took = cmp.Or(timeout, reply.Took)
	}
	if kind == "" || (kind == fault.Unknown || kind == fault.Timeout) && d.uniform() < 0.5 {
		w.happened[call.Key] = true
	}
	if w.streaks == nil {
		w.streaks = make([]uint8, len(w.actors))
	}
	w.streaks[a.index] = max(w.streaks[a.index], uint8(min(call.Number, math.MaxUint8)))
	return reply
}

// strike returns the kind of an attempt's error, if any, and the wait that it asks for.
func (w *world) strike(a *actor, at time.Duration, luck float64) (fault.Kind, time.Duration) {
	s := &w.services[a.service]
	if !s.begun {
		s.dice = w.dice.fork(a.servicePurpose)
	}
	if s.isDown(a.Outages, at) {
		return cmp.Or(a.Outages.As, fault.Refusal), 0
	}
	if wait := s.admit(a.RateLimit, at); wait > 0 {
		return fault.Refusal, wait
	}
	for _, kind := range w.kinds {
		if luck -= a.Rate(kind); luck < 0 && kind == fault.Refusal {
			return kind, a.RetryAfter
		} else if luck < 0 {
			return kind, 0
		}
	}
	return "", 0
}

func (w *world) Reconcile(_ time.Time, action *engine.Action, call engine.Call) (bool, sim.Reply) {
	return w.happened[call.Key], w.routine(action, 0)
}

func (w *world) Compensate(_ time.Time, action *engine.Action, _ engine.Call) sim.Reply {
	return w.routine(action, action.UndoQos().Timeout)
}

// routine is a call that goes well.
func (w *world) routine(action *engine.Action, timeout time.Duration) sim.Reply {
	if a := w.actors[action.Name]; a != nil {
		return sim.Reply{Took: min(a.Latency, cmp.Or(timeout, a.Latency))}
	}
	return sim.Reply{}
}
