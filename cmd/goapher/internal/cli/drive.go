package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

// A watch is the flags that say how a run is shown.
type watch struct{ quiet, verbose bool }

// A drive is the flags of every command that carries a run on.
type drive struct {
	watch
	db       database
	cluster  cluster
	parallel int
	advisers advisers
	recover  bool
}

func (d *drive) attach(a *app, cmd *cobra.Command) {
	d.attachPlace(a, cmd)
	d.attachRules(cmd)
}

// attachPlace adds the flags that say where the run is kept, and how its result is printed.
func (d *drive) attachPlace(a *app, cmd *cobra.Command) {
	a.addJSONFlag(cmd)
	d.db.attach(cmd)
	d.cluster.attach(cmd)
}

// attachRules adds the flags of the process that runs the actions.
func (d *drive) attachRules(cmd *cobra.Command) {
	cmd.Flags().IntVar(&d.parallel, "parallel", 0, "run up to `N` independent steps at once (default: the file's, or 1)")
	d.advisers.attach(cmd)
	cmd.Flags().BoolVar(&d.recover, "recover", false, "give an action up at once when its error reads as permanent")
	cmd.Flags().BoolVarP(&d.quiet, "quiet", "q", false, "show no progress")
	cmd.Flags().BoolVarP(&d.verbose, "verbose", "v", false, "also show what commands print")
	cmd.MarkFlagsMutuallyExclusive("quiet", "verbose")
}

// load reads a domain, and applies the flags to it.
func (d *drive) load(a *app, path string, file source) (*domain.Domain, error) {
	if d.parallel < 0 {
		return nil, errors.New("--parallel must not be negative")
	}
	dom, err := a.load(path, file)
	if err != nil {
		return nil, err
	}
	if dom.Config.Recoverer, err = d.advisers.forRuns(d.recover); err != nil {
		return nil, err
	}
	a.warnOfMock(dom)
	dom.Config.Parallel = cmp.Or(d.parallel, dom.Config.Parallel)
	return dom, dom.Runnable()
}

// A session is a domain that is ready to be run, and the display of its progress.
type session struct {
	*domain.Domain
	app   *app
	shown *progress
}

// prepare loads a domain to run it.
func (d *drive) prepare(a *app, path string, file source) (session, error) {
	shown := d.progress(a)
	file.output = shown.commandOutput()
	dom, err := d.load(a, path, file)
	if err != nil {
		return session{}, err
	}
	dom.Config.Listeners = append(dom.Config.Listeners, shown.listen)
	return session{dom, a, shown}, nil
}

// carry shows the progress of the run that request takes on. How the run went is in the result, and is no error.
func (s session) carry(ctx context.Context, request func(*graph.Graph) (*graph.Result, error)) (*graph.Result, error) {
	// A reader that goes away, as in "goapher run | head", must not kill a run in the middle of a step.
	defer outliveReaders()()

	monitor, err := s.app.startMonitor(ctx)
	if err != nil {
		return nil, err
	}
	defer monitor.stop()
	cfg := s.Config
	if store, ok := cfg.Store.(qos.GroupStore); ok {
		s.app.warnOfGroups(ctx, store, s.Domain)
	}
	cfg.Listeners = slices.Concat(cfg.Listeners, monitor.listeners)
	g, err := graph.New(monitor.wrap(s.Actions), cfg)
	if err != nil {
		return nil, err
	}
	defer s.shown.start(ctx)()
	result, err := request(g)
	if errors.As(err, new(*graph.RunError)) {
		err = nil
	}
	return result, err
}
