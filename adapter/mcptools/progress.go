package mcptools

import (
	"cmp"
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// progressEvery is the longest silence during a run. Clients time out after a minute or less without progress.
const progressEvery = 5 * time.Second

// progress sends the notifications of one call. It is nil where the caller asked for none.
type progress struct {
	session *mcp.ServerSession
	token   any
	sent    int
}

func progressOf(req *mcp.CallToolRequest) *progress {
	if token := req.Params.GetProgressToken(); token != nil {
		return &progress{session: req.Session, token: token}
	}
	return nil
}

// report counts notifications, since the number must rise each time and a run's length is not known.
func (p *progress) report(ctx context.Context, message string) {
	if p == nil {
		return
	}
	p.sent++
	params := &mcp.ProgressNotificationParams{ProgressToken: p.token, Progress: float64(p.sent), Message: cmp.Or(message, "starting")}
	_ = p.session.NotifyProgress(ctx, params) // a caller that is gone ends ctx
}

// due fires when the next report is needed even if nothing has changed.
func (p *progress) due() <-chan time.Time {
	if p == nil {
		return nil
	}
	return time.After(progressEvery)
}
