package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/internal/text/printable"
	"github.com/goapher/goapher/recovery"
)

func (a *app) analyzeCommand() *cobra.Command {
	var sources advisers
	var top int
	cmd := &cobra.Command{
		Use:     "analyze FILE",
		Short:   "Sum up the errors in a trace of JSON lines",
		Long:    `Sum up the errors in a trace: what export prints, or JSON lines with an "error" and a "tool".`,
		Example: "  goapher analyze trace.jsonl\n  goapher export | goapher analyze -",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if top < 1 {
				return errors.New("--top must be at least 1")
			}
			recoverer, err := sources.recoverer()
			if err != nil {
				return err
			}
			trace := a.stdin
			if args[0] != "-" {
				file, err := os.Open(args[0])
				if err != nil {
					return err
				}
				defer file.Close()
				trace = file
			}
			found, err := unlessInterrupted(a, func() (*recovery.Analysis, error) { return recoverer.Analyze(cmd.Context(), trace) })
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			if found.Unreadable > 0 {
				page{a.stderr}.linef("warning: %s:%d is not a JSON object; %s passed over", args[0], found.FirstUnreadable, printable.Count(found.Unreadable, "such line"))
			}
			for _, list := range []*[]recovery.Count{&found.Categories, &found.Patterns, &found.Tools, &found.Unmatched} {
				*list = (*list)[:min(len(*list), top)]
			}
			return a.print(found, func(p page) { writeAnalysis(p, found) })
		},
	}
	a.addJSONFlag(cmd)
	sources.attach(cmd)
	cmd.Flags().IntVar(&top, "top", 10, "show the first `N` of each list")
	return cmd
}

func writeAnalysis(p page, a *recovery.Analysis) {
	p.linef("%s in %s: %d matched, %d permanent", printable.Count(a.Errors, "error"), printable.Count(a.Lines, "line"), a.Matched, a.Permanent)
	list := func(title string, counts []recovery.Count) {
		if len(counts) > 0 {
			p.linef("%s:", title)
		}
		for _, c := range counts {
			p.linef("%7d  %s", c.Count, c.Name)
		}
	}
	list("categories", a.Categories)
	list("patterns", a.Patterns)
	list("tools", a.Tools)
	list("unmatched", a.Unmatched)
}
