package cli

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/graph/event"
)

func TestATerminalCountsDownToARetryAndIsLeftClean(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		p := &progress{screen: screen{w: &out, columns: func() int { return 80 }}}
		stop := p.start(t.Context())
		p.listen(t.Context(), event.Entry{Event: event.Waiting{Action: "fetch", Until: time.Now().Add(2 * time.Second)}})
		time.Sleep(250 * time.Millisecond)
		stop()
		assert.Equal(t, []string{"", "… fetch: retry in 2.0s", "… fetch: retry in 1.9s", "… fetch: retry in 1.8s", ""},
			strings.Split(out.String(), eraseLine))
	})
}

func TestTheStatusLineNeverWraps(t *testing.T) {
	var out strings.Builder
	s := screen{w: &out, columns: func() int { return 10 }}
	s.status("a\nlong name of an action")
	assert.Equal(t, eraseLine+`… a\nlon…`, out.String())
}
