package domain

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/action/process"
	"github.com/goapher/goapher/qos"
)

const (
	defaultKillGrace = time.Second
	maxKillGrace     = 24 * time.Hour
)

func killGrace() shape[time.Duration] {
	return convert(duration(), func(d time.Duration) (time.Duration, error) {
		if d > maxKillGrace {
			return 0, errors.New("the longest is 24h")
		}
		return d, nil
	})
}

func (a *actionKeys) grace() time.Duration {
	if a.killGrace == nil {
		return defaultKillGrace
	}
	return *a.killGrace
}

// runGrace returns the graph.Config.Grace in which every command can be stopped: zero where the default will do.
func (u *usage) runGrace() time.Duration {
	if u.longestGrace <= defaultKillGrace {
		return 0
	}
	return u.longestGrace + process.StopTime
}

// jobName is the same for all the commands of one run, in every process that carries it on.
func jobName(dir string, call graph.Call) string {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	return dir + "\x00" + call.RunID
}

// awaitOrphans makes every function of every action wait for the commands that its run left behind in a process that
// was killed. They may still be in their grace, and what they do then must come before any question, retry or undo.
func (dom *Domain) awaitOrphans(dir string, grace time.Duration) {
	wait := func(ctx context.Context, s goap.State, call stateFunc) (goap.State, error) {
		bounded, cancel := context.WithTimeout(ctx, grace+process.StopTime)
		defer cancel()
		if process.AwaitOrphans(bounded, jobName(dir, graph.CallFrom(ctx))) != nil {
			return nil, qos.NotApplied(errors.New("a command that this run started before goapher was killed is still running"))
		}
		return call(ctx, s)
	}
	for i := range dom.Actions {
		intercept(&dom.Actions[i], wait)
	}
}
