package perform

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/qos"
)

func TestAnErrorAtTheDeadlineIsUnknownWhicheverTimerFiresFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for range 200 {
			r := call(t.Context(), time.Second, 0, func(context.Context) (struct{}, error) {
				time.Sleep(time.Second) // the client's own timer
				return struct{}{}, qos.NotApplied(errors.New("gave up"))
			})
			assert.Equal(t, qos.Failure{Unknown: true}, qos.Classify(r.err))
			assert.EqualError(t, r.err, "timed out after 1s: gave up")
		}
	})
}

func TestATimeoutIsNotToldTwice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := call(t.Context(), time.Second, 0, func(ctx context.Context) (struct{}, error) {
			<-ctx.Done()
			return struct{}{}, ctx.Err()
		})
		assert.EqualError(t, r.err, "timed out after 1s")
	})
}
