package domain

import (
	"errors"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/text/document"
)

// waitKeys are the keys by which an action waits: for an event, a time, a success or a person.
func waitKeys() []key[goap.ActionSpec] {
	type s = goap.ActionSpec
	return []key[s]{
		field("await", "In place of run: waits for an event, whose values are what the action returns.", await(), func(s *s, a goap.Await) { s.Await = a }),
		field("sleep", "In place of run: waits for this long.", positiveDuration(), func(s *s, d time.Duration) { s.Sleep = d }),
		field("until", "Repeats the work until it succeeds, as one attempt.", polling(), func(s *s, p goap.Polling) { s.Until = p }),
		field("approval", "Requires approval, with a deadline or with values to give.", approval(),
			func(s *s, a goap.Approval) { s.Approval, s.RequireApproval = a, true }),
	}
}

func await() shape[goap.Await] {
	type a = goap.Await
	full := newTable(
		required(field("event", "Its name. In a template, a variable stands for its item, as in a key.", text(), func(a *a, s string) { a.Event = s })),
		field("timeout", "After this long the action is banned. Default: none.", positiveDuration(), func(a *a, d time.Duration) { a.Timeout = d }),
	)
	named := forked(document.Map, full.shape(), convert(text(), func(name string) (a, error) { return a{Event: name}, nil }))
	return convert(named, func(wait a) (a, error) {
		if wait.Event == "" {
			return wait, errors.New("it names no event")
		}
		return wait, nil
	})
}

func polling() shape[goap.Polling] {
	type p = goap.Polling
	return newTable(
		required(field("every", "The pause after each failure.", positiveDuration(), func(p *p, d time.Duration) { p.Every = d })),
		required(field("for", "After this long the action is banned.", positiveDuration(), func(p *p, d time.Duration) { p.For = d })),
	).shape()
}

func approval() shape[goap.Approval] {
	type a = goap.Approval
	return newTable(
		field("timeout", "No answer within this time counts as a denial. Default: none.", positiveDuration(), func(a *a, d time.Duration) { a.Timeout = d }),
		field("inputs", "A JSON Schema of the values that the approval gives.", inputs(), func(a *a, f *form) {
			if f != nil {
				a.Inputs = f
			}
		}),
	).shape()
}

func positiveDuration() shape[time.Duration] {
	return convert(duration(), func(d time.Duration) (time.Duration, error) {
		if d == 0 {
			return 0, errors.New("want a time above 0")
		}
		return d, nil
	})
}
