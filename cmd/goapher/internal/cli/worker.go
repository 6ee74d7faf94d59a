package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/adapter/temporalrun"
	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/run/perform"
)

// working is the flags of worker.
type working struct {
	temporalrun.WorkerOptions
	drive
}

func (a *app) workerCommand() *cobra.Command {
	var w working
	cmd := &cobra.Command{
		Use:   "worker FILE --temporal HOST:PORT",
		Short: "Run a domain's actions for a Temporal cluster",
		Long: `Run a domain's actions for a Temporal cluster, until interrupted. Start a worker
on as many machines as you need, and begin runs with goapher run --temporal.`,
		Example: "  goapher worker order.yaml --temporal localhost:7233\n  goapher worker order.yaml --temporal localhost:7233 --serve gpu",
		RunE:    func(cmd *cobra.Command, args []string) error { return a.work(cmd.Context(), w, args[0]) },
	}
	var file source
	file.attach(cmd)
	cmd.ResetFlags() // each run brings its own state, so there is no --set
	w.cluster.attach(cmd)
	w.cluster.attachQueue(cmd)
	w.attachRules(cmd)
	cmd.MarkFlagsOneRequired("temporal")
	flags := cmd.Flags()
	flags.StringArrayVar(&w.Serve, "serve", nil, "take work from `QUEUE`, which is the domain's or an action's (repeatable; default: the domain's)")
	flags.IntVar(&w.Concurrency, "concurrency", 100, "run up to `N` calls at once, for each queue")
	flags.DurationVar(&w.LostAfter, "lost-after", 15*time.Second, "after this long a silence, a worker's attempts have an unknown outcome")
	flags.DurationVar(&w.Drain, "drain", 20*time.Second, "on a signal to stop, wait this long for the attempts in flight")
	return cmd
}

func (a *app) work(ctx context.Context, w working, path string) error {
	if w.Concurrency < 1 || w.LostAfter < time.Second || w.Drain <= 0 {
		return errors.New("--concurrency must be at least 1, --lost-after at least 1s, and --drain above 0")
	}
	// A reader of the log that goes away must not kill the attempts in flight.
	defer outliveReaders()()

	dom, err := w.load(a, path, source{output: w.progress(a).commandOutput()})
	if err != nil {
		return err
	}
	monitor, err := a.startMonitor(ctx)
	if err != nil {
		return err
	}
	defer monitor.stop()
	cfg := dom.Config
	cfg.Listeners, cfg.ManualRollback = append(cfg.Listeners, monitor.listeners...), false // goapher run passes that on
	if !w.quiet {
		cfg.Logger = slog.New(slog.NewTextHandler(a.stderr, nil))
	}
	w.TaskQueue = cmp.Or(w.cluster.queue, dom.Name)
	worker, err := temporalrun.NewWorker(monitor.wrap(dom.Actions), cfg, w.WorkerOptions)
	if err != nil {
		return err
	}

	conn, err := w.cluster.dial(ctx, slog.NewTextHandler(a.stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	if err != nil {
		return err
	}
	defer conn.Close()
	if all, _ := perform.AllGroups(dom.Actions, cfg.Groups); len(all) > 0 && monitor.observer != nil {
		stop, err := monitor.observer.ObserveGroups(temporalrun.NewClient(conn, temporalrun.ClientOptions{}).Groups())
		if err != nil {
			return err
		}
		defer stop()
	}
	w.announce(a.stdout, dom)
	defer context.AfterFunc(ctx, func() {
		page{a.stderr}.linef("stopping once the attempts in flight have returned, in at most %v", w.Drain)
	})()
	return worker.Run(ctx, conn)
}

func (w working) announce(out io.Writer, dom *domain.Domain) {
	served := w.Serve
	if len(served) == 0 {
		served = []string{w.TaskQueue}
	}
	p := page{out}
	p.linef("serving %s at %s", strings.Join(served, ", "), w.cluster.address)
	w.announceUnserved(p, "", dom.Actions, served)
}

// announceUnserved names the actions, those of children too, whose queues are not among the served ones.
func (w working) announceUnserved(p page, steps string, actions []goap.ActionSpec, served []string) {
	for _, action := range actions {
		if queue := cmp.Or(action.TaskQueue, w.TaskQueue); queue != w.TaskQueue && !slices.Contains(served, queue) {
			p.linef("%s is left to a worker with --serve %s", steps+action.Name, shellWord(queue))
		}
		if action.Subgoal != nil {
			w.announceUnserved(p, steps+action.Name+"/", action.Subgoal.Actions(), served)
		}
	}
}
