package tune

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/goapher/goapher/qos"
)

func groupSettingsOf(q qos.GroupQos) (all []setting) {
	if r := q.Rate; r.Calls > 0 {
		all = append(all, setting{
			"rate", fmt.Sprintf("{calls: %d, per: %v}", r.Calls, r.Per),
			"Rate", fmt.Sprintf("qos.Rate{Calls: %d, Per: %s}", r.Calls, durationCode(r.Per)),
		})
	}
	if n := strconv.Itoa(q.Concurrency); q.Concurrency > 0 {
		all = append(all, setting{"concurrency", n, "Concurrency", n})
	}
	if b := q.Breaker; b.Failures > 0 {
		all = append(all, setting{
			"breaker", fmt.Sprintf("{failures: %d, cooldown: %v}", b.Failures, b.Cooldown),
			"Breaker", fmt.Sprintf("qos.Breaker{Failures: %d, Cooldown: %s}", b.Failures, durationCode(b.Cooldown)),
		})
	}
	if share := fmt.Sprint(q.RetryBudget); q.RetryBudget > 0 {
		all = append(all, setting{"retry_budget", share, "RetryBudget", share})
	}
	return all
}

func groupCode(a GroupAdvice) string {
	var fields []string
	for _, s := range groupSettingsOf(a.Recommended) {
		fields = append(fields, s.field+": "+s.code)
	}
	return fmt.Sprintf("\t%q: {%s},\n", a.Group, strings.Join(fields, ", "))
}

func groupYAML(a GroupAdvice) string {
	var keys []string
	for _, s := range groupSettingsOf(a.Recommended) {
		keys = append(keys, s.key+": "+s.value)
	}
	return fmt.Sprintf("  %s: {%s}\n", yamlName(a.Group), strings.Join(keys, ", "))
}

func (r *Recommendation) groupSource(head, foot string, entry func(GroupAdvice) string) string {
	var entries strings.Builder
	for _, a := range r.Groups {
		if a.Changed {
			entries.WriteString(entry(a))
		}
	}
	if entries.Len() == 0 {
		return ""
	}
	return head + entries.String() + foot
}
