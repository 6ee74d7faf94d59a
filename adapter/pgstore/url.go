package pgstore

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	connectTimeout = 10 * time.Second
	// minPoolSize leaves room for reads beside one batch of each kind.
	minPoolSize = 8
)

// parseURL returns the configuration of a pool, and the options with those that the URL gives.
func parseURL(url string, opts Options) (*pgxpool.Config, Options, error) {
	scheme, rest, _ := strings.Cut(strings.TrimSpace(url), "://")
	if scheme = strings.ToLower(scheme); scheme != "postgres" && scheme != "postgresql" {
		return nil, opts, errors.New("the database's URL must begin with postgres:// or postgresql://")
	}
	if misplacesPassword(rest) {
		return nil, opts, errors.New("the database's URL has an @ out of place: write @ as %40, / as %2F and ? as %3F in a password or a parameter")
	}
	config, err := pgxpool.ParseConfig(scheme + "://" + rest)
	if err != nil {
		return nil, opts, fmt.Errorf("the database's URL is not valid: %s", causeOf(err))
	}
	conn := config.ConnConfig
	opts.Schema = cmp.Or(opts.Schema, conn.RuntimeParams["schema"])
	if lease, given := conn.RuntimeParams["lease"]; given && opts.Lease == 0 {
		if opts.Lease, err = time.ParseDuration(lease); err != nil {
			return nil, opts, fmt.Errorf("the database's URL has lease=%s: it must be a duration, such as 10s", lease)
		}
	}
	delete(conn.RuntimeParams, "schema")
	delete(conn.RuntimeParams, "lease")
	conn.RuntimeParams["application_name"] = cmp.Or(conn.RuntimeParams["application_name"], "goapher")
	conn.ConnectTimeout = cmp.Or(conn.ConnectTimeout, connectTimeout)
	if !strings.Contains(rest, "pool_max_conns=") {
		config.MaxConns = max(config.MaxConns, minPoolSize)
	}
	return config, opts, nil
}

// misplacesPassword reports whether part of a password could be taken for a host, a database or a parameter, and so be
// shown. It is given a URL without its scheme.
func misplacesPassword(url string) bool {
	user, rest, found := strings.Cut(url, "@")
	return found && (strings.Contains(rest, "@") || strings.ContainsAny(user, "/?"))
}

// causeOf says what is wrong with a URL without quoting it, as pgx does.
func causeOf(err error) string {
	parse, ok := errors.AsType[*pgconn.ParseConfigError](err)
	if !ok {
		return err.Error()
	}
	bare := *parse
	bare.ConnString = ""
	cause := strings.TrimPrefix(bare.Error(), "cannot parse ``: ")
	if strings.HasPrefix(cause, "failed to parse as URL") { // and goes on to quote the part that it could not read
		return "it must have the form postgres://user:password@host:port/database?name=value, with %25 for a % in any of them"
	}
	return cause
}
