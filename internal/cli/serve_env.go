package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/goapher/goapher/qos"
)

func logLevel() (slog.Level, error) {
	switch text := os.Getenv("DEBUG_MODE"); strings.ToLower(strings.TrimSpace(text)) {
	case "", "0", "false", "no", "off":
		return slog.LevelInfo, nil
	case "1", "true", "yes", "on":
		return slog.LevelDebug, nil
	default:
		return 0, fmt.Errorf("DEBUG_MODE is %q: want true or false", text)
	}
}

// subtaskQos reads how the subtasks of a described task are retried.
func subtaskQos() (qos.ActionQos, error) {
	retries, badRetries := variable("MAX_GLOBAL_RETRIES", 10, "a whole number from 0 to 1000", func(text string) (int, bool) {
		n, err := strconv.Atoi(text)
		return n, err == nil && n >= 0 && n <= 1000
	})
	const delay = "seconds above 0, or a duration such as 500ms"
	first, badFirst := variable("RETRY_BASE_DELAY", time.Second, delay, parseDelay)
	longest, badLongest := variable("RETRY_MAX_DELAY", 300*time.Second, delay, parseDelay)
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

// variable reads an environment variable. One that is empty has its default.
func variable[T any](name string, unset T, want string, parse func(string) (T, bool)) (T, error) {
	text := strings.TrimSpace(os.Getenv(name))
	if text == "" {
		return unset, nil
	}
	value, ok := parse(text)
	if !ok {
		return unset, fmt.Errorf("%s is %q: want %s", name, text, want)
	}
	return value, nil
}
