package cli

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/adapter/langchain"
	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/server"
)

const tokenVariable = "GOAPHER_TOKEN"

// serving is the flags of serve.
type serving struct {
	server.Config
	addr     string
	envFile  string
	drain    time.Duration
	db       database
	advisers advisers
	recover  bool
}

func (a *app) serveCommand() *cobra.Command {
	var s serving
	cmd := &cobra.Command{
		Use:   "serve [FILE...]",
		Short: "Serve the HTTP API and the dashboard",
		Long: `Serve the HTTP API and the dashboard. Tasks can be submitted to the domain in
each FILE or, with a model, described in words. Unfinished tasks go on by
themselves after a restart.`,
		Example:           "  goapher serve\n  goapher serve deploy.yaml backup.yaml --workers 4\n  GOAPHER_TOKEN=$(openssl rand -hex 16) goapher serve --addr :8080",
		ValidArgsFunction: cobra.FixedCompletions([]string{"yaml", "yml", "json"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE:              func(cmd *cobra.Command, files []string) error { return a.serve(cmd.Context(), s, files) },
	}
	flags := cmd.Flags()
	flags.StringVar(&s.addr, "addr", "127.0.0.1:8080", "listen at `HOST:PORT`; beyond loopback, that needs a token")
	flags.StringVar(&s.Token, "token", "", "ask every request for the bearer `TOKEN` (default: $"+tokenVariable+")")
	flags.StringArrayVar(&s.Hosts, "host", nil, "also answer to the host `NAME` (repeatable)")
	flags.StringArrayVar(&s.AllowedOrigins, "allow-origin", nil, "let the pages of `ORIGIN` call the API (repeatable)")
	flags.StringVar(&s.envFile, "env-file", "", "take the variables that are not set from `FILE`")
	flags.StringVar(&s.ActorHeader, "actor-header", "", "trust a proxy's header `NAME` to say who acts")
	flags.IntVar(&s.Workers, "workers", 16, "work on up to `N` tasks at once")
	flags.IntVar(&s.QueueLimit, "queue-limit", 10_000, "refuse submissions while `N` tasks are pending or in progress")
	flags.BoolVar(&s.Manual, "manual", false, "run a step only when asked, with run_next_subtask")
	flags.DurationVar(&s.drain, "drain", 25*time.Second, "on a signal to stop, wait this long for the attempts in flight")
	flags.BoolVar(&s.recover, "recover", false, "give a file's action up at once when its error reads as permanent")
	s.db.attach(cmd)
	s.advisers.attach(cmd)
	return cmd
}

func (a *app) serve(ctx context.Context, s serving, files []string) error {
	if err := a.configure(&s, files); err != nil {
		return err
	}
	listener, err := listen(ctx, s.addr, s.Token != "")
	if err != nil {
		return err
	}
	defer listener.Close()
	store, err := s.db.create(ctx)
	if err != nil {
		return err
	}
	defer store.Close()
	s.Store, s.ParkAnyState = store, true // a file's actions see the state only as JSON

	monitor, metrics, err := a.startScrapedMonitor(ctx)
	if err != nil {
		return err
	}
	defer monitor.stop()
	s.Metrics, s.Listeners = metrics, append(s.Listeners, monitor.listeners...)
	for _, served := range s.Domains {
		served.Actions = monitor.wrap(served.Actions)
		a.warnOfGroups(ctx, store, served)
	}
	if monitor.observer != nil {
		stop, err := monitor.observer.ObserveGroups(store)
		if err != nil {
			return err
		}
		defer stop()
	}

	handler, err := server.New(s.Config)
	if err != nil {
		return err
	}
	return a.answer(ctx, listener, handler, s)
}

// configure fills in the settings that come from the environment and from files.
func (a *app) configure(s *serving, files []string) (err error) {
	if s.Workers < 1 || s.QueueLimit < 1 {
		return errors.New("--workers and --queue-limit must be at least 1")
	}
	if s.envFile != "" {
		if err := loadEnvFile(s.envFile); err != nil {
			return err
		}
		s.db.variable = cmp.Or(s.db.variable, os.Getenv(databaseVariable))
		if err := hideDatabasePassword(); err != nil {
			return err
		}
	}
	s.Token = cmp.Or(s.Token, os.Getenv(tokenVariable))
	if err := os.Unsetenv(tokenVariable); err != nil { // or every action's command would inherit it
		return err
	}
	level, err := logLevel()
	if err != nil {
		return err
	}
	s.Logger = slog.New(slog.NewTextHandler(a.stderr, &slog.HandlerOptions{Level: level}))
	s.Listeners = append(s.Listeners, logEndings(s.Logger))
	if s.SubtaskQos, err = subtaskQos(); err != nil {
		return err
	}
	if s.Model, err = langchain.Open(langchain.Settings{}); err != nil && !errors.Is(err, langchain.ErrNoModel) {
		return err
	}
	if s.Recoverer, err = s.advisers.recoverer(); err != nil {
		return err
	}

	for _, file := range files {
		served, err := a.servedDomain(file)
		if err != nil {
			return err
		}
		served.Config.Recoverer = adviser(s.Recoverer, s.recover)
		s.Domains = append(s.Domains, served)
	}
	return nil
}

func (a *app) servedDomain(file string) (*domain.Domain, error) {
	if file == "-" {
		return nil, errors.New("serve reads no domain from stdin: its tasks need the file after a restart")
	}
	dom, err := a.load(file, source{})
	if err != nil {
		return nil, err
	}
	return dom, dom.Runnable()
}
