package recovery

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A sample is a message with its labels, which are model-labelled. docs/recovery.md says how they were collected.
type sample struct {
	Category    Category
	Permanent   bool
	Tool, Error string
}

func (s sample) failure() Failure { return Failure{Err: errors.New(s.Error), Tool: s.Tool} }

func samples(t testing.TB, name string) (all []sample) {
	text, err := os.ReadFile("testdata/" + name + ".jsonl")
	require.NoError(t, err)
	for line := range bytes.Lines(text) {
		var s sample
		require.NoError(t, json.Unmarshal(line, &s))
		all = append(all, s)
	}
	return all
}

func plain(t testing.TB) *Recoverer {
	r, err := New(Config{})
	require.NoError(t, err)
	return r
}

// With -v it prints the figures, and the misses of the development set. Patterns must not be tuned on the other.
func TestAccuracy(t *testing.T) {
	for _, name := range []string{"development", "heldout"} {
		t.Run(name, func(t *testing.T) {
			var right, matched, transient, calledPermanent, calledTransient int
			r, all := plain(t), samples(t, name)
			tick := func(counter *int, condition bool) {
				if condition {
					*counter++
				}
			}
			for _, s := range all {
				d := r.Diagnose(t.Context(), s.failure())
				tick(&right, d.Category == s.Category)
				tick(&matched, d.Matched)
				tick(&transient, !s.Permanent)
				tick(&calledPermanent, !s.Permanent && d.Permanent)
				tick(&calledTransient, s.Permanent && !d.Permanent)
				if name == "development" && (d.Category != s.Category || d.Permanent != s.Permanent) {
					t.Logf("%s, permanent %t: got %s, %t by %s for %.150q", s.Category, s.Permanent, d.Category, d.Permanent, d.Method, s.Error)
				}
			}
			t.Logf("of %d: category right %d, matched %d; of %d transient, %d called permanent; of %d permanent, %d called transient",
				len(all), right, matched, transient, calledPermanent, len(all)-transient, calledTransient)
			assert.GreaterOrEqual(t, float64(right)/float64(len(all)), 0.9)
			assert.Less(t, float64(calledPermanent)/float64(transient), 0.02)
		})
	}
}

func TestEachBuiltInPatternIsTheFirstMatchOfItsOwnExample(t *testing.T) {
	r := plain(t)
	patterns := r.Patterns("", "")
	assert.Len(t, builtIns(), len(patterns), "two have one id")
	assert.Len(t, r.byAdvice, len(patterns), "two have the same advice, and would share their outcomes")
	assert.GreaterOrEqual(t, len(patterns), 150)
	for _, p := range patterns {
		assert.Nil(t, p.SuccessRate, p.ID)
		if d := r.Diagnose(t.Context(), Failure{Err: errors.New(p.Message)}); assert.Equal(t, ByRegexp, d.Method, p.ID) {
			assert.Equal(t, p.ID, d.Matches[0].ID)
		}
	}
}

// BenchmarkDiagnose takes the messages of both sets in turn, stack traces and all.
func BenchmarkDiagnose(b *testing.B) {
	r, all := plain(b), append(samples(b, "development"), samples(b, "heldout")...)
	b.Run("typical", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			r.Diagnose(b.Context(), all[i%len(all)].failure())
		}
	})
	b.Run("1 MiB", func(b *testing.B) {
		huge := Failure{Err: errors.New(longLog("connection refused"))}
		for b.Loop() {
			r.Diagnose(b.Context(), huge)
		}
	})
}

// longLog hides a line in the middle of a mebibyte of coloured output and stack frames.
func longLog(line string) string {
	noise := bytes.Repeat([]byte("\x1b[32mINFO\x1b[0m worker 503 picked up a job\n    at handle (/app/src/timed out.js:10:5)\n"), 6500)
	return string(noise) + "\x1b[31m" + line + "\x1b[0m\n" + string(noise)
}
