package temporalrun

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"go.temporal.io/api/serviceerror"
)

func TestADeadlineThatTheServerNoticesFirstIsTheContextsOwn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for left, want := range map[time.Duration]error{time.Millisecond: context.DeadlineExceeded, time.Minute: nil} {
			ctx, cancel := context.WithTimeout(t.Context(), left)
			assert.Error(t, readError(ctx, "r", serviceerror.NewDeadlineExceeded("context deadline exceeded")))
			assert.Equal(t, want, ctx.Err())
			cancel()
		}
	})
}
