package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

// answerCommand makes cmd answer a run's question. Its values are those of --set, where it has that flag.
func (a *app) answerCommand(cmd *cobra.Command, set *[]string, answer func() graph.Answer) *cobra.Command {
	var question string
	cmd.Flags().StringVar(&question, "question", "", "refuse to answer any question but the one with this `ID`")
	var loaded *domain.Domain
	check := func(dom *domain.Domain) error {
		loaded = dom
		return errors.Join(checkSecrets(dom, *set), dom.CheckSecrets(goap.State{"--reason": answer().Reason}))
	}
	return a.controlCommand(cmd, control{check: check, request: func(ctx context.Context, g steerer, run *graph.Result) (_ *graph.Result, err error) {
		given := answer()
		given.Question = question
		if given.Decision == graph.Approved && run.Inputs != nil && len(*set) == 0 && a.atTerminal() {
			given.Question = cmp.Or(question, run.Question) // the run may move on while a person types
			if *set, err = a.askFor(run.Inputs); err == nil && loaded != nil {
				err = checkSecrets(loaded, *set)
			}
			if err != nil {
				return nil, err
			}
		}
		if given.Values, err = a.assignments(*set, run.State, formOf(run.Inputs)); err != nil {
			return nil, err
		}
		if given.Decision == graph.NotApplied && run.IfNotApplied != "" && (question == "" || question == run.Question) {
			page{a.stderr}.linef("as it did not happen, %s", run.IfNotApplied)
		}
		return g.Answer(ctx, run.ID, given)
	}})
}

func (a *app) approveCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "approve ID", Short: "Allow the step that awaits approval, and carry the run on"}
	set := cmd.Flags().StringArray("set", nil, "put a value in the state: `KEY=VALUE` (repeatable)")
	return a.answerCommand(cmd, set, func() graph.Answer { return graph.Answer{Decision: graph.Approved} })
}

func (a *app) denyCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "deny ID", Short: "Ban the action that awaits approval, and carry the run on"}
	reason := cmd.Flags().String("reason", "", "say why, for the journal")
	return a.answerCommand(cmd, new([]string), func() graph.Answer { return graph.Answer{Decision: graph.Denied, Reason: *reason} })
}

func (a *app) resolveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "resolve ID (--applied | --not-applied)",
		Short: "Say whether the step that is in doubt happened, and carry the run on",
		Long: `Say whether the step that is in doubt happened, or its undo, and carry the run on.

A step that did not happen is tried again only if its QoS allows another attempt:
AT_MOST_ONCE does, and FIRE_ONCE does not. goapher show ID says what will follow.`,
		Example: "  goapher resolve order-17 --applied --set charge_id=ch_42\n  goapher resolve order-17 --not-applied",
	}
	applied := cmd.Flags().Bool("applied", false, "it happened")
	notApplied := cmd.Flags().Bool("not-applied", false, "it did not happen")
	set := cmd.Flags().StringArray("set", nil, "give a value that the step would have returned: `KEY=VALUE` (repeatable)")
	cmd.MarkFlagsOneRequired("applied", "not-applied")
	cmd.MarkFlagsMutuallyExclusive("applied", "not-applied")
	cmd.MarkFlagsMutuallyExclusive("set", "not-applied")
	return a.answerCommand(cmd, set, func() graph.Answer {
		if *applied || cmd.Flags().Changed("not-applied") && !*notApplied {
			return graph.Answer{Decision: graph.Applied}
		}
		return graph.Answer{Decision: graph.NotApplied}
	})
}
