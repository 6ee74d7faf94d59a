package tune

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/goapher/goapher/qos"
)

// A setting is one field of a QoS, as a domain file and as Go write it.
type setting struct{ key, value, field, code string }

func settingsOf(q qos.ActionQos) []setting {
	var all []setting
	add := func(given bool, key, field string, value any, code string) {
		if given {
			all = append(all, setting{key, fmt.Sprint(value), field, code})
		}
	}
	add(q.MaxAttempts != 0, "max_attempts", "MaxAttempts", q.MaxAttempts, strconv.Itoa(q.MaxAttempts))
	add(q.Idempotent, "idempotent", "Idempotent", true, "true")
	add(q.Strict, "strict", "Strict", true, "true")
	endings := map[qos.Exhausted]string{qos.ExhaustedReplan: "qos.ExhaustedReplan", qos.ExhaustedBan: "qos.ExhaustedBan", qos.ExhaustedAbort: "qos.ExhaustedAbort"}
	add(q.OnExhausted != "", "on_exhausted", "OnExhausted", q.OnExhausted, endings[q.OnExhausted])
	kinds := map[qos.Backoff]string{qos.Exponential: "qos.Exponential", qos.Linear: "qos.Linear", qos.Fixed: "qos.Fixed"}
	add(q.Backoff != "", "backoff", "Backoff", q.Backoff, kinds[q.Backoff])
	add(q.BackoffInitial != 0, "backoff_initial", "BackoffInitial", q.BackoffInitial, durationCode(q.BackoffInitial))
	add(q.BackoffMultiplier != 0, "backoff_multiplier", "BackoffMultiplier", q.BackoffMultiplier, fmt.Sprint(q.BackoffMultiplier))
	add(q.BackoffMax != 0, "backoff_max", "BackoffMax", q.BackoffMax, durationCode(q.BackoffMax))
	add(q.Jitter != 0, "jitter", "Jitter", q.Jitter, fmt.Sprint(q.Jitter))
	add(q.Timeout != 0, "timeout", "Timeout", q.Timeout, durationCode(q.Timeout))
	return all
}

func durationCode(d time.Duration) string {
	for _, unit := range []struct {
		name   string
		length time.Duration
	}{{"Hour", time.Hour}, {"Minute", time.Minute}, {"Second", time.Second}, {"Millisecond", time.Millisecond}} {
		if d == unit.length {
			return "time." + unit.name
		} else if d%unit.length == 0 {
			return fmt.Sprintf("%d * time.%s", d/unit.length, unit.name)
		}
	}
	return fmt.Sprintf("%d * time.Nanosecond", d)
}

// Go returns the QoS of each action that should change, as a Go map by its name, or "" if none should.
// Where groups should change, a map of those comes first.
func (r *Recommendation) Go() string {
	return r.groupSource("map[string]qos.GroupQos{\n", "}\n", groupCode) + r.source("map[string]qos.ActionQos{\n", "}\n", func(a Advice) string {
		var fields []string
		for _, s := range settingsOf(a.Recommended) {
			fields = append(fields, s.field+": "+s.code)
		}
		line := fmt.Sprintf("\t%q: {%s},", a.Action, strings.Join(fields, ", "))
		if a.Recommended.RetryIf != nil {
			line += " // and its RetryIf"
		}
		return line + "\n"
	})
}

// YAML returns the name and the qos of each action that should change, as in a domain file, or "" if none should.
// Groups that should change come first.
func (r *Recommendation) YAML() string {
	return r.groupSource("groups:\n", "", groupYAML) + r.source("actions:\n", "", func(a Advice) string {
		var keys []string
		for _, s := range settingsOf(a.Recommended) {
			keys = append(keys, s.key+": "+s.value)
		}
		return fmt.Sprintf("  - name: %s\n    qos: {%s}\n", yamlName(a.Action), strings.Join(keys, ", "))
	})
}

func yamlName(name string) string {
	if !regexp.MustCompile(`^[A-Za-z][\w.-]*$`).MatchString(name) || strings.EqualFold(name, "null") {
		return strconv.Quote(name) // YAML knows each of Go's escapes
	}
	return name
}

func (r *Recommendation) source(head, foot string, entry func(Advice) string) string {
	var entries strings.Builder
	for _, a := range r.Advice {
		if a.Changed {
			entries.WriteString(entry(a))
		}
	}
	if entries.Len() == 0 {
		return ""
	}
	return head + entries.String() + foot
}
