//go:build unix

package domain_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

// printed returns what a command writes to its standard output, given a state.
func printed(t *testing.T, command string, s goap.State) (string, error) {
	t.Helper()
	var output strings.Builder
	dom, err := domain.Parse("d.yaml", []byte(withKeys("run: "+command)), domain.Options{Dir: t.TempDir(), Output: &output})
	require.NoError(t, err)
	_, err = dom.Actions[0].Execute(t.Context(), s)
	return output.String(), err
}

func TestHowACommandEndsGivesTheClassOfItsError(t *testing.T) {
	for _, c := range []struct {
		command, message string
		want             qos.Failure
	}{
		{"echo busy >&2; exit 1", "exit status 1: busy", qos.Failure{}},
		{"exit 75", "exit status 75", qos.Failure{NotApplied: true}},
		{"exit 9", "exit status 9", qos.Failure{Permanent: true}},
		{"kill -9 $$", "signal: killed", qos.Failure{Unknown: true}},
		{"exit 137", "exit status 137 (signal 9)", qos.Failure{Unknown: true}},
		{"[./no-such-program]", "cannot start the command", qos.Failure{NotApplied: true}},
		{`echo '{"a":' > "$GOAPHER_OUTPUT"`, "the command ran, but $GOAPHER_OUTPUT:1: not valid JSON", qos.Failure{Unknown: true}},
		{`echo '[1]' > "$GOAPHER_OUTPUT"`, "want a mapping", qos.Failure{Unknown: true}},
		{`mkfifo "$GOAPHER_OUTPUT"`, "not a plain file", qos.Failure{Unknown: true}},
	} {
		_, err := action(t, "permanent_exit_codes: [9]", "run: "+c.command).Execute(t.Context(), nil)
		assert.ErrorContains(t, err, c.message, c.command)
		assert.Equal(t, c.want, qos.Classify(err), c.command)
	}
}

func TestStateReachesACommandAsData(t *testing.T) {
	const odd = "$(echo run) `echo run`; \"' * \n\\ é"
	got, err := printed(t, `printf '%s|' "$STATE_TEXT" "$STATE_BIG_NUMBER" "$STATE_OK"`, goap.State{"text": odd, "big-number": 1e21, "ok": true})
	require.NoError(t, err)
	assert.Equal(t, odd+"|1000000000000000000000|true|", got)

	got, err = printed(t, `cat "$GOAPHER_STATE"`, goap.State{"doc": map[string]any{"a": []any{1, "<"}}})
	require.NoError(t, err)
	assert.JSONEq(t, `{"doc": {"a": [1, "<"]}}`, got)
}

func TestArgumentsPassThroughNoShell(t *testing.T) {
	got, err := printed(t, `[printf, "%s|", "a b; *", $STATE_X, 1.10]`, goap.State{"x": 1})
	require.NoError(t, err)
	assert.Equal(t, "a b; *|$STATE_X|1.10|", got)
}

func TestAnInheritedVariableCannotPassForState(t *testing.T) {
	t.Setenv("STATE_TARGET", "production")
	got, err := printed(t, `printf %s "${STATE_TARGET-unset}"`, nil)
	require.NoError(t, err)
	assert.Equal(t, "unset", got)
}

func TestAVariableThatCannotBeSetStopsOnlyACommandThatNamesIt(t *testing.T) {
	for _, s := range []goap.State{{"x": []any{1}}, {"x": "a\x00"}, {"x": strings.Repeat("a", 31<<10)}, {"x": 1, "X": 2}} {
		got, err := printed(t, `echo "ran $STATE_X"`, s)
		assert.ErrorContains(t, err, "cannot set $STATE_X")
		assert.Equal(t, qos.Failure{NotApplied: true, Permanent: true}, qos.Classify(err))
		assert.Empty(t, got)

		got, err = printed(t, `printf %s "$GOAPHER_OMITTED"`, s)
		assert.NoError(t, err)
		assert.Equal(t, "STATE_X", got)
	}
}

func TestACommandKnowsItsCallAndReturnsStateAndSpend(t *testing.T) {
	res := run(t, parse(t, withKeys("uses: {usd: 1}", "qos: {max_attempts: 2, backoff_initial: 1ms}", "run: |",
		`  if [ "$GOAPHER_ATTEMPT" = 1 ]; then echo "$GOAPHER_IDEMPOTENCY_KEY" > key; echo '{"usd": 0}' > "$GOAPHER_SPEND"; exit 75; fi`,
		`  test -n "$GOAPHER_IDEMPOTENCY_KEY" && test "$(cat key)" = "$GOAPHER_IDEMPOTENCY_KEY" || exit 1`,
		`  echo '{"usd": 0.25}' > "$GOAPHER_SPEND"`,
		`  printf '{"call": "%s, %s", "n": 7}' "$GOAPHER_ACTION" "$GOAPHER_LAST_ERROR" > "$GOAPHER_OUTPUT"`)))
	assert.Equal(t, goap.State{"done": true, "call": "a, exit status 75", "n": 7}, res.State)
	assert.Equal(t, goap.Resources{"usd": 0.25}, res.Spend)
}

func TestTheFilesOfACommandAreRemovedAfterIt(t *testing.T) {
	path, err := printed(t, `printf %s "$GOAPHER_STATE"; exit 1`, goap.State{"a": 1})
	require.Error(t, err)
	require.True(t, filepath.IsAbs(path))
	assert.NoDirExists(t, filepath.Dir(path))
}

func TestReconcileAnswersOnlyWithExitZeroOrOne(t *testing.T) {
	for code, want := range map[string]string{"0": "happened", "1": "did not", "2": "no answer", "75": "no answer", "127": "no answer", "143": "no answer"} {
		assert.Equal(t, want, reconciled(t, action(t, "reconcile: exit "+code)), "exit "+code)
	}
}

func TestVerifySeesTheStateAfterTheAttemptAndCanRejectIt(t *testing.T) {
	check := action(t, `verify: test "$STATE_N" = 2`).EffectValidator
	assert.NoError(t, check(t.Context(), goap.State{"n": 1}, goap.State{"n": 2}))
	assert.EqualError(t, check(t.Context(), goap.State{"n": 2}, goap.State{"n": 3}), "verify: exit status 1")
}

func TestCompensateGetsTheKeyAndOutputOfWhatItUndoes(t *testing.T) {
	res := run(t, parse(t, withKeys("qos: FIRE_ONCE", "compensate_qos: FIRE_ONCE", "verify: exit 1",
		`run: echo "$GOAPHER_IDEMPOTENCY_KEY" > key; echo '{"id":7}' > "$GOAPHER_OUTPUT"`,
		`compensate: test "$GOAPHER_UNDOES $STATE_ID" = "$(cat key) 7"`)))
	assert.Equal(t, []string{"a"}, res.Compensated)
}

func TestATimeoutIsSaidOnceAndLeavesAnUnsafeCommandInDoubt(t *testing.T) {
	res := run(t, parse(t, withKeys("qos: {max_attempts: 1, timeout: 100ms}", "run: [sleep, 60]")))
	assert.Equal(t, graph.InDoubt, res.Status)
	require.Len(t, res.Attempts, 1)
	assert.Equal(t, "timed out after 100ms", res.Attempts[0].Error)
	assert.ErrorIs(t, res.Err(), context.DeadlineExceeded)
}

func TestAnInterruptedCommandMayHaveHappenedEvenIfItExitsWithZero(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ready, w, err := os.Pipe()
	require.NoError(t, err)
	defer ready.Close()
	defer w.Close()
	go func() {
		_, _ = ready.Read(make([]byte, 1))
		cancel()
	}()
	dom, err := domain.Parse("d.yaml", []byte(withKeys("run: trap 'exit 0' TERM; sleep 60 & echo; wait")), domain.Options{Output: w})
	require.NoError(t, err)
	_, err = dom.Actions[0].Execute(ctx, nil)
	assert.EqualError(t, err, "interrupted")
	assert.ErrorIs(t, err, context.Canceled)
	assert.True(t, qos.Classify(err).Unknown)
}

func TestTheFilesShellRunsEveryLineButNoList(t *testing.T) {
	a := parse(t, withKeys("run: 'false | cat; echo on'", "verify: 'false; true'", "compensate: [sh, -c, 'false; true']")+
		"shell: [bash, -euo, pipefail, -c]").Actions[0]
	_, err := a.Execute(t.Context(), nil)
	assert.EqualError(t, err, "exit status 1")
	assert.EqualError(t, a.EffectValidator(t.Context(), nil, nil), "verify: exit status 1")
	assert.NoError(t, a.Compensate(t.Context(), nil))
}
