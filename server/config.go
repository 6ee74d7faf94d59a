package server

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/goapher/goapher/adapter/langchain"
	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/recovery"
)

// Config holds the settings of a [Server]. The zero value works: it answers this machine only, and forgets its tasks
// when it stops.
type Config struct {
	// Domains are what tasks can be submitted to: loaded from files, or made of your own actions. A request names one,
	// and its state is laid over the domain's. A stored run belongs to the domain that has its Name and Source or,
	// in a graph.SharedStore, its Name. The Store of their Config is ignored.
	Domains []*domain.Domain
	// Store keeps the tasks. Nil keeps them in memory. The caller closes it, after [Server.Shutdown].
	Store graph.Store

	// Model decomposes the tasks that are described in words, and does their subtasks. Without one they are refused.
	Model *langchain.Model
	// SubtaskQos is how the subtasks of a described task are retried. Without MaxAttempts it is ten retries, from 1 s
	// doubling to 300 s, with ±10% jitter.
	SubtaskQos qos.ActionQos
	// Recoverer answers /recover and advises described tasks. Nil means one with the built-in patterns.
	Recoverer *recovery.Recoverer

	// Workers is how many tasks are worked on at once. One that waits for a retry or a person is not among them.
	// As many again are kept for the tasks that people carry on. Zero means 16.
	Workers int
	// QueueLimit is how many tasks may be pending or in progress before submissions are refused. Zero means 10,000.
	QueueLimit int
	// Manual begins no task by itself: each step is asked for with run_next_subtask.
	Manual bool
	// ParkAnyState is as in graph.WorkerOptions.
	ParkAnyState bool

	// Token, if set, must come with every request for data, as a bearer token. It has at least 16 characters.
	// Without one, requests from other machines are refused.
	Token string
	// Hosts are the names by which the server is reached, beside localhost and, with a Token, any IP address.
	Hosts []string
	// AllowedOrigins are the other sites whose pages may call the API, such as https://ops.example.com.
	AllowedOrigins []string
	// ActorHeader, if set, is a header such as X-Forwarded-User, whose value goes in a task's history as who acted. Set it
	// only behind a proxy that sets that header on every request, and that no caller can get round.
	ActorHeader string

	// Listeners are told each entry of each task's journal.
	Listeners []graph.Listener
	// Metrics, if set, is served at /metrics, behind the same checks as the API.
	Metrics http.Handler
	// Logger gets the server's own errors and, if it takes the debug level, every request and event. Nil is silent.
	Logger *slog.Logger
}

const minToken = 16

func (cfg Config) validate() error {
	var errs []error
	if cfg.Workers < 0 {
		errs = append(errs, fmt.Errorf("the number of workers is %d: it cannot be negative", cfg.Workers))
	}
	if cfg.QueueLimit < 0 {
		errs = append(errs, fmt.Errorf("the queue's limit is %d: it cannot be negative", cfg.QueueLimit))
	}
	if cfg.Token != "" && (len(cfg.Token) < minToken || strings.ContainsFunc(cfg.Token, func(r rune) bool { return r <= ' ' || r > '~' })) {
		errs = append(errs, fmt.Errorf("the token must have at least %d ASCII characters and no spaces; openssl rand -hex 16 makes one", minToken))
	}
	for _, host := range cfg.Hosts {
		if host == "" || strings.ContainsAny(host, "/* ") {
			errs = append(errs, fmt.Errorf("the host is %q: want one name, such as goapher.example.com", host))
		}
	}
	for _, origin := range cfg.AllowedOrigins {
		errs = append(errs, checkOrigin(origin))
	}
	if !validActorHeader(cfg.ActorHeader) {
		errs = append(errs, fmt.Errorf("the actor's header is %q: want the one in which a proxy names the user, such as X-Forwarded-User", cfg.ActorHeader))
	}
	if err := cfg.SubtaskQos.Validate(); err != nil {
		errs = append(errs, fmt.Errorf("the retries of subtasks: %w", err))
	}
	return errors.Join(errs...)
}

func (cfg Config) withDefaults() (_ Config, err error) {
	cfg.Workers, cfg.QueueLimit = cmp.Or(cfg.Workers, 16), cmp.Or(cfg.QueueLimit, 10_000)
	if cfg.SubtaskQos.MaxAttempts == 0 {
		cfg.SubtaskQos = qos.ActionQos{MaxAttempts: 11, Idempotent: true, BackoffInitial: time.Second, BackoffMax: 300 * time.Second, Jitter: 0.1}
	}
	if cfg.Store == nil {
		cfg.Store = graph.NewMemoryStore()
	}
	if cfg.Logger == nil {
		cfg.Logger = slog.New(slog.DiscardHandler)
	}
	if cfg.Recoverer == nil {
		cfg.Recoverer, err = recovery.New(recovery.Config{})
	}
	return cfg, err
}
