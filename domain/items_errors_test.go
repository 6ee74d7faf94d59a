package domain_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/domain"
)

// withList returns a domain whose one action is for each host, and has the given lines from line 8 on.
func withList(hosts string, lines ...string) string {
	return "goal: {hosts.*.done: true}\nstate:\n  other: 1\n  hosts: " + hosts + "\nactions:\n  - name: a\n    for_each: {host: hosts}\n    " +
		strings.Join(lines, "\n    ") + "\n"
}

func TestBadListsOutcomesAndReferencesAreRefusedByNameAndLine(t *testing.T) {
	const done = "effects: {host.done: true}"
	effect := func(text string) string { return withList("[a]", "effects: {x: "+text+"}") }
	numbers := make([]string, 60)
	for i := range numbers {
		numbers[i] = fmt.Sprint(i)
	}
	cubed := strings.Replace(withList("["+strings.Join(numbers, ",")+"]", done), "{host: hosts}", "{host: hosts, peer: hosts, spare: hosts}", 1)

	for _, m := range []mistake{
		{withList("web1", done), `4: state: "hosts" must be a list, since actions are for each of its items, but it is "web1"`},
		{withList("{web1: 1}", done), `4: state: "hosts" must be a list`},
		{withList("[a, b, a]", done), `4: state: items 1 and 3 of the list "hosts" have the same id, "a"`},
		{withList(`[1, "1"]`, done), `4: state: items 1 and 2 of the list "hosts" have the same id, "1"`},
		{withList("\n    - id: a\n    - id: b\n    - id: a", done), `4: state: items 1 and 3 of the list "hosts" have the same id, "a"`},
		{withList("[{name: a}]", done), `4: state: item 1 of the list "hosts" is a mapping with no "id"`},
		{withList("[[a]]", done), `4: state: item 1 of the list "hosts" needs an id that is text, a number or a bool, not ["a"]`},
		{withList("[a, null]", done), `4: state: item 2 of the list "hosts" needs an id`},
		{cubed, `4: state: action "a": its 216000 instances bring the actions past the limit of 200000`},
		{withList("[a]", "effects: {hosts: [b, b]}"), `8: action "a": effects.hosts: items 1 and 2 of the list "hosts" have the same id, "b"`},
		{withList("[a]", "effects: {hosts.*.done: true}"), `8: action "a": effects.hosts.*.done: an effect cannot be on every item of "hosts"`},
		{withKeys("for_each: hosts"), `5: action "a": for_each: want a mapping of variables to the keys that hold their lists`},
		{withKeys("for_each: {host: [a, b]}"), `5: action "a": for_each.host: want the key that holds the list`},
		{withKeys("for_each: {my-host: hosts}"), `5: action "a": for_each.my-host: a variable's name is made of letters, digits and underscores`},
		{withList("[a]", done, `run: echo "$ITEM_HSOT"`), `9: action "a": unknown variable in $ITEM_HSOT: for_each has host`},
		{withList("[a]", done, `run: [sh, -c, 'echo "$ITEM_HSOT"']`), `9: action "a": unknown variable in $ITEM_HSOT: for_each has host`},
		{withList("[a]", done, `run: "true"`, `compensate: echo "${ITEM_HOSTNAME}"`), `10: action "a": unknown variable in $ITEM_HOSTNAME: for_each has host`},
		{withList("[a]", done, `http: {url: "http://h/${item.hsot.port}"}`), `9: action "a": http.url: unknown variable in ${item.hsot}: for_each has host`},
		{withKeys(`http: {url: "http://h/${item.host}"}`), `5: action "a": http.url: unknown variable in ${item.host}: for_each has none here`},
		{withList("[a]", done, `http: {url: "http://${item.host}/"}`), `9: action "a": http.url: ${item.host} must come after the host`},
		{effect("{outcomes: {a: 0.7, b: 0.2}}"), `8: action "a": effects.x: the chances add up to 0.9, not to 1`},
		{effect("{outcomes: {a: 70, b: 30}}"), `8: action "a": effects.x.outcomes.a: want a fraction from 0 to 1`},
		{effect("{outcomes: []}"), `8: action "a": effects.x: the list of outcomes is empty`},
		{effect("{outcomes: {}}"), `8: action "a": effects.x: the list of outcomes is empty`},
		{effect("{outcomes: [a, a]}"), `8: action "a": effects.x: the outcome "a" is listed twice`},
		{effect("{outcomes: [a, null]}"), `8: action "a": effects.x: null cannot be an outcome`},
		{effect("{outcomes: all}"), `8: action "a": effects.x.outcomes: want a list of values`},
		{effect("{add: 1, subtract: 1}"), `8: action "a": effects.x: "add" and "subtract" cannot be used together`},
		{effect("{add: {kye: n}}"), `8: action "a": effects.x.add: unknown key "kye" (did you mean "key"?)`},
		{withList("[a]", "effects: {n: {add: 1}}", "preconditions: {m: {gte: {key: n}}}"), `9: action "a": preconditions.m: "n": steps add to this key`},
		{withList("[a]", "effects: {host.n: {add: 1}}", "cost: {key: host.n}"), `9: action "a": cost: "host.n": steps add to this key`},
		{withList("[a]", "effects: {n: {add: 1}}", "uses: {usd: {key: n}}"), `9: action "a": uses: "n": steps add to this key`},
		{withList("[a]", "effects:", "  n: {add: 1}", "  m: {subtract: {key: n}}"), `10: action "a": effects.m: "n": steps add to this key`},
		{"goal: {m: {equals: {key: n}}}\nactions: [{name: a, effects: {n: {add: 1}}}]", `1: goal: "n": steps add to this key`},
		{strings.Replace(withList("[a]", "effects: {host.n: {add: 1}}"), "true", "{gte: {key: hosts.*.n}}", 1), `1: goal: "hosts.a.n": steps add to this key`},
		{"goal: {}\nactions: []\ncapacity: {down: -1}", `3: capacity.down: want a number, 0 or more, got -1`},
	} {
		_, err := domain.Parse("d.yaml", []byte(m.text), domain.Options{})
		assert.ErrorContains(t, err, "d.yaml:"+m.want, m.text)
	}
}
