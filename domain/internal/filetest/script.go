package filetest

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/goapher/goapher/goaptest"
	"github.com/goapher/goapher/internal/plan/value"
	"github.com/goapher/goapher/qos"
)

// words returns the replies by the word that a file has for each.
func words() map[string]goaptest.Reply {
	return map[string]goaptest.Reply{
		"succeed": goaptest.Succeed(), "fail": goaptest.Fail(), "fail_permanently": goaptest.FailPermanently(),
		"refuse": goaptest.Refuse(), "time_out": goaptest.TimeOut(), "reject": goaptest.Reject(), "never": goaptest.Never(),
	}
}

func script(test *RunTest) goaptest.Script {
	s := goaptest.Script{
		Actions: replies(test.Actions), Undos: replies(test.Undos), Reconciles: replies(test.Reconciles),
		Approvals: replies(test.Approvals), Events: test.Events, Attended: test.Attended, Deny: test.Deny,
		OpenBreakers: test.OpenBreakers,
	}
	for _, write := range test.CrashBefore {
		s.Crashes = append(s.Crashes, goaptest.Crash{Write: write})
	}
	for _, write := range test.CrashAfter {
		s.Crashes = append(s.Crashes, goaptest.Crash{Write: write, Stored: true})
	}
	return s
}

func replies(written map[string][]Reply) goaptest.Replies {
	all := goaptest.Replies{}
	for action, list := range written {
		for _, r := range list {
			all[action] = append(all[action], reply(r))
		}
	}
	return all
}

func reply(written Reply) goaptest.Reply {
	r := words()[written.Reply]
	if written.RetryAfter > 0 {
		r = goaptest.Error(qos.RetryAfter(errors.New("scripted refusal"), written.RetryAfter))
	}
	r = r.Returning(written.Returns)
	if written.Applied {
		r = r.Applied()
	}
	if written.After > 0 {
		r = r.After(written.After)
	}
	for resource, amount := range written.Spends {
		r = r.Spending(resource, amount)
	}
	if written.Always {
		return r.Always()
	}
	return r.Times(max(written.Times, 1))
}

// describe is [goaptest.Failure.String] for people who write no Go.
func describe(f *goaptest.Failure) string {
	lines := []string{f.Reason, "", f.Story.String(), "", "To repeat it, give a test this run:", "", "run:"}
	section := func(key string, replies goaptest.Replies) {
		if len(replies) > 0 {
			lines = append(lines, "  "+key+":")
		}
		for _, action := range slices.Sorted(maps.Keys(replies)) {
			var list []string
			for _, r := range replies[action] {
				list = append(list, spell(r))
			}
			lines = append(lines, fmt.Sprintf("    %q: [%s]", action, strings.Join(list, ", ")))
		}
	}
	section("actions", f.Script.Actions)
	section("undos", f.Script.Undos)
	section("reconciles", f.Script.Reconciles)
	section("approvals", f.Script.Approvals)

	writes := map[string][]string{}
	for _, crash := range f.Script.Crashes {
		key := "crash_before"
		if crash.Stored {
			key = "crash_after"
		}
		writes[key] = append(writes[key], fmt.Sprint(crash.Write))
	}
	for _, key := range slices.Sorted(maps.Keys(writes)) {
		lines = append(lines, fmt.Sprintf("  %s: [%s]", key, strings.Join(writes[key], ", ")))
	}
	return strings.Join(append(lines, "  attended: true"), "\n")
}

// spell writes one of the replies that Explore, Survives and EveryOutcome give.
func spell(r goaptest.Reply) string {
	var keys []string
	bare := r.Returning(nil).String()
	for word, known := range words() {
		switch bare {
		case known.String():
			if r.Output() == nil {
				return word
			}
			if word != "succeed" {
				keys = append(keys, "reply: "+word)
			}
		case known.Applied().String():
			keys = append(keys, "reply: "+word, "applied: true")
		case known.Always().String():
			keys = append(keys, "reply: "+word, "always: true")
		}
	}
	if output := r.Output(); output != nil {
		var values []string
		for _, key := range slices.Sorted(maps.Keys(output)) {
			values = append(values, fmt.Sprintf("%q: %v", key, value.Of(output[key])))
		}
		keys = append(keys, "returns: {"+strings.Join(values, ", ")+"}")
	}
	return "{" + strings.Join(keys, ", ") + "}"
}
