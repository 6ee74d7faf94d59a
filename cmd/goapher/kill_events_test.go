//go:build unix

package main

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// killEvents sends each event until a sender has lived to acknowledge it, and never after, while drivers come and go.
func killEvents(t *testing.T, binary string) {
	const votes, killed, suspended = 30, -1, 3
	dir := newVictim(t, binary).dir
	live := func(life time.Duration, args ...string) (status int) {
		cmd := exec.Command(binary, append(args, "--db", "runs.db")...)
		if cmd.Dir = dir; !assert.NoError(t, cmd.Start()) {
			return 0
		}
		defer time.AfterFunc(life, func() { _ = cmd.Process.Kill() }).Stop()
		_ = cmd.Wait() // the process state says how it ended
		return cmd.ProcessState.ExitCode()
	}
	began := time.Now()
	require.Equal(t, suspended, live(time.Minute, "run", "votes.yaml", "--id", "r"))
	typical := time.Since(began)
	upTo := func(random *rand.Rand, times float64) time.Duration {
		return time.Duration(random.Float64() * times * float64(typical))
	}

	sent := make(chan struct{})
	var driving sync.WaitGroup
	driving.Go(func() {
		for random := rand.New(rand.NewPCG(3, 4)); ; {
			select {
			case <-sent:
				return
			default:
				live(upTo(random, 4), "resume", "r", "--wait")
			}
		}
	})
	kills, random := 0, rand.New(rand.NewPCG(5, 6))
	var ballots []string
	for i := range votes {
		ballot := strconv.Itoa(i)
		status := killed
		for patience := 1.5; status == killed; patience *= 1.3 {
			if status = live(upTo(random, patience), "signal", "r", "vote", "--event-id", ballot, "--set", "ballot="+ballot); status == killed {
				kills++
			}
		}
		assert.Contains(t, []int{0, suspended}, status)
		ballots = append(ballots, ballot)
	}
	close(sent)
	driving.Wait()
	require.Zero(t, live(time.Minute, "resume", "r"), "an acknowledged event is missing")
	assert.Positive(t, kills)

	text, err := os.ReadFile(filepath.Join(dir, "ledger"))
	require.NoError(t, err)
	counted := slices.Compact(strings.Fields(string(text))) // a step that was cut off is repeated under its key
	for i := range counted {
		counted[i], _, _ = strings.Cut(counted[i], ":")
	}
	assert.Equal(t, ballots, counted)
}
