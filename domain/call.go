package domain

import "context"

type call struct {
	RunID, Action, IdempotencyKey, Undoes string
	Attempt                               int
	LastError                             error
}

func callFrom(context.Context) call { return call{} }

func spend(context.Context, string, float64) {}
