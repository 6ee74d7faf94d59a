package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/recovery"
)

// advisers is the flags that add to the built-in error patterns.
type advisers struct {
	patterns []string
	index    string
}

func (s *advisers) attach(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&s.patterns, "patterns", nil, "add the error patterns in the JSON file or folder at `PATH` (repeatable)")
	cmd.Flags().StringVar(&s.index, "index", "", "add the error patterns in the index that build-index wrote to `DIR`")
}

func (s advisers) config() (cfg recovery.Config, err error) {
	if s.index != "" {
		if cfg, err = recovery.LoadIndex(s.index); err != nil {
			return cfg, err
		}
	}
	var added []recovery.Pattern
	for _, path := range s.patterns {
		patterns, err := recovery.LoadPatterns(path)
		if err != nil {
			return cfg, err
		}
		added = append(added, patterns...)
	}
	cfg.Patterns = append(added, cfg.Patterns...)
	return cfg, nil
}

func (s advisers) recoverer() (*recovery.Recoverer, error) {
	cfg, err := s.config()
	if err != nil {
		return nil, err
	}
	return recovery.New(cfg)
}

// forRuns returns a recoverer whose verdicts count only if they were asked for. A file that says to retry
// "cat ready.txt" means it, though a missing file reads as permanent.
func (s advisers) forRuns(verdicts bool) (graph.Recoverer, error) {
	recoverer, err := s.recoverer()
	return adviser(recoverer, verdicts), err
}

func adviser(recoverer *recovery.Recoverer, verdicts bool) graph.Recoverer {
	if verdicts {
		return recoverer
	}
	return adviceOnly{recoverer}
}

type adviceOnly struct{ *recovery.Recoverer }

func (r adviceOnly) Advise(ctx context.Context, action string, err error) (string, bool) {
	advice, _ := r.Recoverer.Advise(ctx, action, err)
	return advice, false
}
