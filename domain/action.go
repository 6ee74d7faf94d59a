package domain

import (
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/action/actionspec"
	"github.com/goapher/goapher/internal/text/document"
	"github.com/goapher/goapher/qos"
)

// maxActions is the largest number of actions in one file.
const maxActions = 200_000

// actionKeys is an action as it is written, before its operations are bound to it.
type actionKeys struct {
	spec                               goap.ActionSpec
	run, verify, reconcile, compensate operation
	permanentExitCodes                 []int
	onExit                             outcomes
	killGrace                          *time.Duration
	readOnly                           *bool
	faults                             faultKeys
	subgoal                            *subgoalKeys
	finish                             func(*decoder, *goap.ActionSpec, Options) // of a [Kind]
}

func actions(opts Options) shape[[]goap.ActionSpec] {
	list := listOf(action(opts))
	return shape[[]goap.ActionSpec]{
		schema: list.schema,
		read: func(d *decoder, n *document.Node) []goap.ActionSpec {
			if n.Kind == document.List && len(n.Children) > maxActions {
				d.failf(n, "%d actions are more than the limit of %d", len(n.Children), maxActions)
				return nil
			}
			return list.read(d, n)
		},
	}
}

func action(opts Options) shape[goap.ActionSpec] {
	table := actionTable(opts)
	return defined("action", shape[goap.ActionSpec]{
		schema: table.schema,
		read: func(d *decoder, n *document.Node) (spec goap.ActionSpec) {
			subject := "action"
			if name := lookup(n, "name"); name != nil {
				subject = fmt.Sprintf("action %q", name.Text)
			}
			before := d.found
			d.about(subject, func() {
				keys := table.read(d, n)
				spec = keys.bind(opts, d.shared)
				if keys.subgoal != nil && d.found == before {
					keys.subgoal.bind(d, lookup(n, "subgoal"), &spec, opts)
				}
				keys.faults.addTo(d, n, spec)
				if keys.finish != nil {
					keys.finish(d, &spec, d.shared.forKind(opts))
				}
				if keys.readOnly != nil {
					spec.ReadOnly = *keys.readOnly
				}
				if d.found == before {
					keys.check(d, n, &spec)
				}
				d.shared.secrets.guard(&spec)
				d.usage.note(&keys, n)
			})
			d.variables = nil
			if d.found > before {
				d.damaged[n] = true
			}
			return spec
		},
	})
}

// commands yields the operations that are commands, by their keys.
func (a *actionKeys) commands() iter.Seq2[string, command] {
	return func(yield func(string, command) bool) {
		keys := [...]string{"run", "verify", "reconcile", "compensate"}
		for i, op := range [...]operation{a.run, a.verify, a.reconcile, a.compensate} {
			if c, ok := op.(command); ok && !yield(keys[i], c) {
				return
			}
		}
	}
}

// check reports the keys that make no sense beside the others.
func (a *actionKeys) check(d *decoder, n *document.Node, spec *goap.ActionSpec) {
	a.checkItemVariables(d, n)
	if spec.CompensateFailed && spec.Compensate == nil {
		d.failf(lookup(n, "compensate_failed"), `"compensate_failed" needs "compensate"`)
	}
	if _, isCommand := a.run.(command); len(a.onExit) > 0 && !isCommand && spec.Runnable() {
		d.failf(lookup(n, "on_exit"), `"on_exit" needs "run" to be a command; a request has "on_status"`)
	}
	for _, code := range a.permanentExitCodes {
		if o, named := a.onExit[code]; named && o != permanent {
			d.failf(lookup(n, "on_exit"), `on_exit: %d is %s here, but is also one of "permanent_exit_codes"`, code, o)
		}
	}
}

func actionTable(opts Options) *table[actionKeys] {
	type a = actionKeys
	op := anyOperation()
	setRun := func(a *a, o operation) { a.run = o }
	rows := slices.Concat(within(func(a *a) *goap.ActionSpec { return &a.spec }, slices.Concat(specKeys(), waitKeys())...), []key[a]{
		field("run", "What the action does: a shell line, a list of arguments, or {http: ...}.", op, setRun),
		field("http", "Short for run: {http: ...}.", httpOperation(), setRun),
		field("subgoal", "In place of run: runs another domain file as a child.", subgoal(), func(a *a, s subgoalKeys) { a.subgoal = &s }),
		field("verify", "Checks the result of a successful attempt.", op, func(a *a, o operation) { a.verify = o }),
		field("reconcile", "Finds out whether an attempt with an unknown outcome happened: exit 0 if so, 1 if not.",
			op, func(a *a, o operation) { a.reconcile = o }),
		field("compensate", "Undoes the action.", op, func(a *a, o operation) { a.compensate = o }),
		field("permanent_exit_codes", "Exit codes of run after which trying again is hopeless.",
			listOf(whole("an exit code from 1 to 255", 1, 255)), func(a *a, codes []int) { a.permanentExitCodes = codes }),
		field("on_exit", "What exit codes of run mean.", exitOutcomes(), func(a *a, o outcomes) { a.onExit = o }),
		field("kill_grace", "The time from SIGTERM to SIGKILL for its commands. Default: 1s.", killGrace(),
			func(a *a, d time.Duration) { a.killGrace = &d }),
		field("read_only", "It changes nothing, so it is never listed as maybe applied. Default: true for a GET, a HEAD or a model's call.",
			boolean(), func(a *a, b bool) { a.readOnly = &b }),
		field("faults", "How it goes wrong in goapher simulate and goapher tune.", faults(), func(a *a, f faultKeys) { a.faults = f }),
	})
	ways := []string{"run", "http", "await", "sleep", "subgoal"}
	for _, kind := range opts.Kinds {
		rows, ways = append(rows, kind.row), append(ways, kind.row.name)
	}
	return newTable(rows...).either(ways...)
}

// specKeys are the keys that are fields of an ActionSpec as they stand.
func specKeys() []key[goap.ActionSpec] {
	type s = goap.ActionSpec
	return []key[s]{
		required(field("name", "Names the action in plans and results.", text(), func(s *s, v string) { s.Name = v })),
		field("description", "For people; the planner ignores it.", text(), func(s *s, v string) { s.Description = v }),
		early(field("for_each", "Makes it a template, with an instance for each item of a list: {VARIABLE: KEY}.", forEach(),
			func(s *s, v []goap.Variable) { s.ForEach = v })),
		field("preconditions", "What must hold before it can run.", conditions(), func(s *s, c goap.Conditions) { s.Preconditions = c }),
		field("effects", "What it changes when it succeeds.", effects(), func(s *s, e goap.Effects) { s.Effects = e }),
		field("cost", "What the planner minimises. Default: 0.", orKey(amount()),
			func(s *s, n operand[float64]) { s.Cost, s.CostKey = n.value, n.key }),
		field("uses", "What one attempt takes from the budget.", mapOf(orKey(amount())), setUses),
		field("duration", "How long it is expected to take. Plans then have a schedule. It is no limit: that is qos.timeout.", duration(),
			func(s *s, d time.Duration) { s.Duration = d }),
		field("qos", "How it is retried, and whether that is safe.", actionQos(), func(s *s, q qos.ActionQos) { s.Qos = q }),
		field("group", "The provider that it calls. A group's actions are blacklisted together, and share its settings in groups.", text(), func(s *s, v string) { s.Group = v }),
		field("repeatable", "Lets an unsafe action be planned more than once.", boolean(), func(s *s, b bool) { s.Repeatable = b }),
		field("require_approval", "Suspends the run before this action.", boolean(), func(s *s, b bool) { s.RequireApproval = s.RequireApproval || b }),
		field("task_queue", "On Temporal, only the workers that serve this queue run it.", text(), func(s *s, v string) { s.TaskQueue = v }),
		field("compensate_qos", "How compensate is retried. Default: five attempts.", actionQos(),
			func(s *s, q qos.ActionQos) { s.CompensateQos = q }),
		field("compensate_failed", "Also undoes an attempt that failed, since it may have done half its work.", boolean(),
			func(s *s, b bool) { s.CompensateFailed = b }),
		field("reconcile_qos", "How reconcile is retried while it has no answer. Default: it is asked once.", actionQos(),
			func(s *s, q qos.ActionQos) { s.ReconcileQos = q }),
	}
}

func setUses(spec *goap.ActionSpec, amounts map[string]operand[float64]) {
	spec.Uses = goap.Resources{}
	for resource, amount := range amounts {
		if amount.key == "" {
			spec.Uses[resource] = amount.value
		} else {
			spec.UsesKeys = actionspec.WithDefault(spec.UsesKeys, resource, amount.key)
		}
	}
}
