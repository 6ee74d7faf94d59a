package graph

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/host"
)

// hostStore is a [Store] in the terms of package host, which cannot import this one.
type hostStore struct{ Store }

type hostLease struct{ Lease }

func (s hostStore) Acquire(ctx context.Context, id string, notify func(host.Signal)) (host.Lease, error) {
	lease, err := s.Store.Acquire(ctx, id, func(signal Signal) { notify(host.Signal(signal)) })
	return hostLease{lease}, err
}

func (l hostLease) Append(ctx context.Context, entries []event.Entry, info host.Info) error {
	return l.Lease.Append(ctx, entries, RunInfo(info))
}

func (s hostStore) Signal(ctx context.Context, id string, signal host.Signal) (bool, error) {
	return s.Store.Signal(ctx, id, Signal(signal))
}

func (s hostStore) Unfinished(ctx context.Context) ([]host.Info, error) {
	var runs []RunInfo
	for filter := (Filter{Statuses: []Status{Pending, Running, Paused, AwaitingApproval, Waiting}, Limit: 500}); ; {
		page, err := s.List(ctx, filter)
		runs = append(runs, page...)
		if err != nil || len(page) < filter.Limit {
			slices.Reverse(runs)
			return hostInfos(runs), err
		}
		filter.After = page[len(page)-1].ID
	}
}

func (s hostStore) Parks() bool {
	_, parks := s.Store.(ParkingStore)
	return parks
}

func (s hostStore) Due(ctx context.Context, before time.Time) ([]host.Info, error) {
	runs, err := s.Store.(ParkingStore).Due(ctx, before)
	return hostInfos(runs), err
}

func (s hostStore) Post(ctx context.Context, id string, e event.Received) error {
	if store, ok := s.Store.(EventStore); ok {
		return store.Post(ctx, id, e)
	}
	return fmt.Errorf("the store, a %T, cannot keep events: it is no graph.EventStore", s.Store)
}

func (s hostStore) Posted(ctx context.Context, id string) ([]event.Received, error) {
	if store, ok := s.Store.(EventStore); ok {
		return store.Posted(ctx, id)
	}
	return nil, nil
}

func (s hostStore) Unpost(ctx context.Context, id string, events []event.Received) error {
	return s.Store.(EventStore).Unpost(ctx, id, events)
}

func (s hostStore) Shared() bool {
	_, shared := s.Store.(SharedStore)
	return shared
}

func (s hostStore) Abandoned(ctx context.Context) ([]host.Info, error) {
	runs, err := s.Store.(SharedStore).Abandoned(ctx)
	return hostInfos(runs), err
}

func (s hostStore) WatchDue(ctx context.Context, notify func()) {
	if store, ok := s.Store.(SharedStore); ok {
		store.WatchDue(ctx, notify)
	}
}

func hostInfos(runs []RunInfo) []host.Info {
	infos := make([]host.Info, len(runs))
	for i, run := range runs {
		infos[i] = host.Info(run)
	}
	return infos
}
