package domain

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/goapher/goapher/internal/run/perform"
	"github.com/goapher/goapher/internal/text/document"
	"github.com/goapher/goapher/internal/text/suggest"
	"github.com/goapher/goapher/qos"
)

func groupQos() shape[qos.GroupQos] {
	type q = qos.GroupQos
	rate := newTable(
		required(field("calls", "The most that may begin in any window.", count(1), func(r *qos.Rate, n int) { r.Calls = n })),
		required(field("per", "The window's length.", duration(), func(r *qos.Rate, d time.Duration) { r.Per = d })),
	)
	breaker := newTable(
		required(field("failures", "How many in a row open it.", count(1), func(b *qos.Breaker, n int) { b.Failures = n })),
		required(field("cooldown", "How long it stays open, before one attempt probes.", duration(), func(b *qos.Breaker, d time.Duration) { b.Cooldown = d })),
	)
	share := convert(amount(), func(f float64) (float64, error) {
		if f == 0 { // it would read as no budget, which is the opposite
			return 0, errors.New("want a share above 0; for no retries, give the actions max_attempts: 1")
		}
		return f, nil
	})
	settings := newTable(
		field("rate", "A rate limit.", rate.shape(), func(q *q, r qos.Rate) { q.Rate = r }),
		field("concurrency", "How many calls may be under way at once.", count(1), func(q *q, n int) { q.Concurrency = n }),
		field("breaker", "A circuit breaker. Plans go round the group while it is open.", breaker.shape(), func(q *q, b qos.Breaker) { q.Breaker = b }),
		field("retry_budget", "The greatest share of recent calls that may be retries, up to 1.", share, func(q *q, f float64) { q.RetryBudget = f }),
	)
	return convert(settings.shape(), func(read q) (q, error) { return read, read.Validate() })
}

// checkGroups refuses settings that limit nothing, as after a slip in a name, and those that a sub-goal gives otherwise.
func (dom *Domain) checkGroups(d *decoder, root *document.Node) {
	if d.found > 0 {
		return
	}
	groups := lookup(root, "groups")
	if _, err := perform.AllGroups(dom.Actions, dom.Config.Groups); err != nil {
		d.failf(cmp.Or(groups, root), "%w", err)
	}
	if groups == nil {
		return
	}
	named := map[string]bool{}
	for _, file := range append(dom.descendants(), dom) {
		for _, action := range file.Actions {
			named[action.Group] = true
		}
	}
	delete(named, "")
	for name := range groups.Pairs() {
		if !named[name.Text] {
			d.failf(name, "groups: no action is in this one: %w", suggest.Unknown("group", name.Text, slices.Sorted(maps.Keys(named))))
		}
	}
}
