package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"time"

	"github.com/goapher/goapher/internal/text/envvar"
	"github.com/goapher/goapher/qos"
)

func logLevel() (slog.Level, error) {
	debug, err := envvar.Flag("DEBUG_MODE")
	if debug {
		return slog.LevelDebug, nil
	}
	return slog.LevelInfo, err
}

// subtaskQos reads how the subtasks of a described task are retried.
func subtaskQos() (qos.ActionQos, error) {
	retries, badRetries := envvar.Parse("MAX_GLOBAL_RETRIES", 10, "a whole number from 0 to 1000", func(text string) (int, bool) {
		n, err := strconv.Atoi(text)
		return n, err == nil && n >= 0 && n <= 1000
	})
	const delay = "seconds above 0, or a duration such as 500ms"
	first, badFirst := envvar.Parse("RETRY_BASE_DELAY", time.Second, delay, parseDelay)
	longest, badLongest := envvar.Parse("RETRY_MAX_DELAY", 300*time.Second, delay, parseDelay)
	err := errors.Join(badRetries, badFirst, badLongest)
	if err == nil && first > longest {
		err = fmt.Errorf("RETRY_BASE_DELAY (%v) is longer than RETRY_MAX_DELAY (%v)", first, longest)
	}
	return qos.ActionQos{MaxAttempts: retries + 1, Idempotent: true, BackoffInitial: first, BackoffMax: longest, Jitter: 0.1}, err
}

func parseDelay(text string) (time.Duration, bool) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	return d, err == nil && d > 0
}
