package domain

import (
	"context"

	"github.com/goapher/goapher/goap"
)

// A stateFunc is any function of an action, in the form of Execute.
type stateFunc = func(context.Context, goap.State) (goap.State, error)

// intercept puts around in the way of each function that the action has.
func intercept(spec *goap.ActionSpec, around func(ctx context.Context, s goap.State, call stateFunc) (goap.State, error)) {
	if execute := spec.Execute; execute != nil {
		spec.Execute = func(ctx context.Context, s goap.State) (goap.State, error) { return around(ctx, s, execute) }
	}
	if validate := spec.EffectValidator; validate != nil {
		spec.EffectValidator = func(ctx context.Context, before, after goap.State) error {
			_, err := around(ctx, after, func(ctx context.Context, s goap.State) (goap.State, error) { return nil, validate(ctx, before, s) })
			return err
		}
	}
	if reconcile := spec.Reconcile; reconcile != nil {
		spec.Reconcile = func(ctx context.Context, s goap.State) (output goap.State, happened bool, err error) {
			output, err = around(ctx, s, func(ctx context.Context, s goap.State) (output goap.State, err error) {
				output, happened, err = reconcile(ctx, s)
				return output, err
			})
			return output, happened, err
		}
	}
	if compensate := spec.Compensate; compensate != nil {
		spec.Compensate = func(ctx context.Context, s goap.State) error {
			_, err := around(ctx, s, func(ctx context.Context, s goap.State) (goap.State, error) { return nil, compensate(ctx, s) })
			return err
		}
	}
}
