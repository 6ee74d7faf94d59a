package main

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

// The keys that an undo reads.
const (
	reservationID = goap.Key[string]("reservation")
	chargeID      = goap.Key[string]("charge")
)

func actions(shop client) []goap.ActionSpec {
	reserve := goap.ActionSpec{
		Name:    "reserve",
		Effects: goap.Effects{"reservation": goap.Produced()},
		Cost:    0.1,
		Qos:     qos.Retry,
		Execute: func(ctx context.Context, s goap.State) (goap.State, error) {
			id, err := shop.create(ctx, "/reservations", s)
			return goap.State{"reservation": id}, err
		},
		Compensate: func(ctx context.Context, s goap.State) error {
			return shop.remove(ctx, "/reservations", reservationID.Get(s))
		},
	}
	ship := goap.ActionSpec{
		Name:          "ship",
		Preconditions: goap.Conditions{"charge": goap.Present()},
		Effects:       goap.Effects{"parcel": goap.Produced()},
		Cost:          4,
		Qos:           qos.FireOnce,
		Execute: func(ctx context.Context, s goap.State) (goap.State, error) {
			id, err := shop.create(ctx, "/parcels", s)
			return goap.State{"parcel": id}, err
		},
	}
	return []goap.ActionSpec{reserve, charge(shop, "primary", 0.3), charge(shop, "backup", 0.9), ship}
}

// charge must never happen twice. After a failure that proves nothing, Reconcile looks it up by its idempotency key.
func charge(shop client, provider string, fee float64) goap.ActionSpec {
	charges, atMostOnce := "/"+provider+"-charges", qos.AtMostOnce
	atMostOnce.Timeout = time.Second
	return goap.ActionSpec{
		Name:          "charge_" + provider,
		Preconditions: goap.Conditions{"reservation": goap.Present()},
		Effects:       goap.Effects{"charge": goap.Produced()},
		Cost:          fee,
		Qos:           atMostOnce,
		Execute: func(ctx context.Context, s goap.State) (goap.State, error) {
			id, err := shop.create(ctx, charges, s)
			if hasStatus(err, http.StatusPaymentRequired) {
				return nil, qos.Permanent(err) // declined
			}
			return goap.State{"charge": id}, err
		},
		Reconcile: func(ctx context.Context, _ goap.State) (goap.State, bool, error) {
			id, err := shop.find(ctx, charges, graph.CallFrom(ctx).IdempotencyKey)
			if hasStatus(err, http.StatusNotFound) {
				return nil, false, nil
			}
			return goap.State{"charge": id}, err == nil, err
		},
		Compensate: func(ctx context.Context, s goap.State) error { return shop.remove(ctx, charges, chargeID.Get(s)) },
	}
}

func hasStatus(err error, code int) bool {
	status, ok := errors.AsType[*qos.HTTPError](err)
	return ok && status.StatusCode == code
}
