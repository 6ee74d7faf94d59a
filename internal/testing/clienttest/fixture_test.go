package clienttest

import (
	"context"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

// An order is how a run went that pays by card, or else from a wallet.
type order struct {
	status            graph.Status
	attempts, wallets int
}

var (
	inDoubt  = order{graph.InDoubt, 1, 0}      // it may have happened
	declined = order{graph.GoalAchieved, 1, 1} // it failed
	refused  = order{graph.GoalAchieved, 2, 1} // nothing happened, so the card was tried again
)

// checkOut runs an order whose card is charged by pay, and checks how it goes.
func checkOut(t *testing.T, want order, pay func(context.Context) error) {
	t.Helper()
	var got order
	var last error
	paid := goap.Effects{"paid": true}
	g, err := graph.New([]goap.ActionSpec{{
		Name: "card", Cost: 1, Effects: paid, Qos: qos.ActionQos{MaxAttempts: 2, OnExhausted: qos.ExhaustedBan, BackoffInitial: time.Nanosecond},
		Execute: func(ctx context.Context, _ goap.State) (goap.State, error) {
			got.attempts++
			if last = pay(ctx); last != nil {
				return nil, wordless{last}
			}
			return nil, nil
		},
	}, {
		Name: "wallet", Cost: 2, Effects: paid, Qos: qos.FireOnce,
		Execute: func(context.Context, goap.State) (goap.State, error) {
			got.wallets++
			return nil, nil
		},
	}}, graph.Config{})
	require.NoError(t, err)
	result, err := g.Invoke(t.Context(), goals.GoalSpec{Conditions: goap.Conditions{"paid": true}}, nil)
	require.NotNil(t, result, err)
	got.status = result.Status
	assert.Equal(t, want, got, "after %T: %v", last, last)
}

// wordless hides an error's text, so that only its type can raise a doubt.
type wordless struct{ error }

func (wordless) Error() string   { return "the card failed" }
func (e wordless) Unwrap() error { return e.error }

func listen(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

// closedAddress returns an address that refuses connections.
func closedAddress(t *testing.T) string {
	listener := listen(t)
	require.NoError(t, listener.Close())
	return listener.Addr().String()
}

// serve hands each connection to handle, and closes it when that returns.
func serve(t *testing.T, handle func(net.Conn)) (address string) {
	listener := listen(t)
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				handle(conn)
			}()
		}
	}()
	return listener.Addr().String()
}
