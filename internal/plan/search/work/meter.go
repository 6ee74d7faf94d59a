// Package work counts what a search spends. Every decision about effort is
// made on counted work and never on a clock, so that the same task gives the
// same plan on every machine.
package work

import "context"

// Meter adds up the work and the memory of one search. A unit of work is about
// two nanoseconds on a server core.
type Meter struct {
	Spent int64
	Bytes int64

	ctx      context.Context //nolint:containedctx // A Meter lives for one call.
	maxBytes int64
}

// NewMeter returns a meter that halts when ctx ends or maxBytes are in use.
func NewMeter(ctx context.Context, maxBytes int64) *Meter {
	return &Meter{ctx: ctx, maxBytes: maxBytes}
}

// Spend counts units of work.
func (m *Meter) Spend(units int) { m.Spent += int64(units) }

// Hold counts bytes as in use, or as free again if negative.
func (m *Meter) Hold(bytes int) { m.Bytes += int64(bytes) }

// Room returns the bytes that may still be used.
func (m *Meter) Room() int64 { return m.maxBytes - m.Bytes }

// Halted reports whether the search must stop, whatever effort is left.
func (m *Meter) Halted() bool { return m.Bytes > m.maxBytes || m.ctx.Err() != nil }

// Before reports whether the search may go on, given that it is to stop when
// Spent reaches limit.
func (m *Meter) Before(limit int64) bool { return m.Spent < limit && !m.Halted() }
