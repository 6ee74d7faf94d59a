package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/adapter/sqlitestore"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/text/printable"
)

const databaseVariable = "GOAPHER_DB"

// A database is the --db flag: where runs are stored.
type database struct{ flag string }

func (d *database) attach(cmd *cobra.Command) {
	cmd.Flags().StringVar(&d.flag, "db", "", "the SQLite file at `PATH` keeps the runs (default: $"+databaseVariable+", or one in your state folder)")
}

// flags returns what another command needs to find the same database.
func (d database) flags() string {
	if d.flag == "" {
		return ""
	}
	return " --db " + shellWord(d.flag)
}

func (d database) path() (string, error) {
	if path := cmp.Or(d.flag, os.Getenv(databaseVariable)); path != "" {
		return path, nil
	}
	folder, err := stateFolder()
	if err != nil {
		return "", fmt.Errorf("there is no folder for runs (%w): give --db", err)
	}
	return filepath.Join(folder, "goapher", "runs.db"), nil
}

func stateFolder() (string, error) {
	if folder := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(folder) {
		return folder, nil
	}
	switch runtime.GOOS {
	case "windows":
		return os.UserCacheDir() // %LocalAppData%
	case "darwin":
		return os.UserConfigDir() // ~/Library/Application Support
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state"), err
}

// create opens the database, and makes it if there is none.
func (d database) create(ctx context.Context) (*sqlitestore.Store, error) {
	path, err := d.path()
	if err != nil {
		return nil, err
	}
	return sqlitestore.Open(ctx, path)
}

// open opens a database that exists, so that a slip in its name leaves no empty file behind.
// The error for one that does not matches [fs.ErrNotExist].
func (d database) open(ctx context.Context) (*sqlitestore.Store, error) {
	path, err := d.path()
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("no runs are stored at %s: %w", path, fs.ErrNotExist)
	}
	return sqlitestore.Open(ctx, path)
}

// takeOneRun makes cmd take the id of a run.
func (d *database) takeOneRun(cmd *cobra.Command) {
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return withUsageHint(cmd, fmt.Errorf("want the id of one run, got %d (goapher runs lists them)", len(args)))
		}
		return nil
	}
	cmd.ValidArgsFunction = d.completeRuns
}

func (d *database) completeRuns(cmd *cobra.Command, _ []string, _ string) (ids []string, _ cobra.ShellCompDirective) {
	if store, err := d.open(cmd.Context()); err == nil {
		defer store.Close()
		runs, _ := store.List(cmd.Context(), graph.Filter{Limit: 100}) // with none, the shell offers nothing
		for _, run := range runs {
			ids = append(ids, cobra.CompletionWithDesc(run.ID, printable.Line(run.Name+", "+string(run.Status))))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
