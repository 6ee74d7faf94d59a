package pgstore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/puddle/v2"

	"github.com/goapher/goapher/graph"
)

var (
	// ErrDamaged means that something else has changed the store's rows. They are left as they are.
	ErrDamaged = errors.New("the stored data is damaged")

	errClosed = errors.New("the store is closed")
)

// noStoreError is the error for a schema that has no store.
type noStoreError struct{ schema string }

func (e noStoreError) Error() string      { return fmt.Sprintf("schema %q has no goapher store", e.schema) }
func (noStoreError) Is(target error) bool { return target == fs.ErrNotExist }

// The SQLSTATE codes that the store tells apart.
const (
	connectionClass       = "08"
	readOnly              = "25006"
	serializationFailure  = "40001"
	deadlock              = "40P01"
	insufficientPrivilege = "42501"
	duplicateTable        = "42P07"
	tooManyConnections    = "53300"
	lockNotAvailable      = "55P03"
	queryCanceled         = "57014"
	shutdownClass         = "57P0"
)

// code returns the SQLSTATE of err, or "" if it does not come from the server.
func code(err error) string {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return e.Code
	}
	return ""
}

// transient reports whether the same statement may succeed later, as after a restart or a failover.
func transient(err error) bool {
	state := code(err)
	if state == "" {
		_, unreadable := errors.AsType[pgx.ScanArgError](err)
		return !unreadable && !errors.Is(err, puddle.ErrClosedPool)
	}
	return strings.HasPrefix(state, connectionClass) || strings.HasPrefix(state, shutdownClass) ||
		slices.Contains([]string{readOnly, serializationFailure, deadlock, tooManyConnections, lockNotAvailable, queryCanceled}, state)
}

// connectError returns why the first connection failed. Where the server has said why, that is all that matters: pgx
// also lists its tries that came to nothing, as with TLS where that is only preferred.
func connectError(ctx context.Context, err error) error {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		err = refusal
	}
	_, network := errors.AsType[net.Error](err)
	if ctx.Err() == nil && (network || code(err) != "" && transient(err)) {
		return fmt.Errorf("%w: %w", graph.ErrUnavailable, err)
	}
	return err
}

// explain names the database.
func (s *Store) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("database %s: %w", s, err)
}

func runError(id string, err error) error { return fmt.Errorf("run %q: %w", id, err) }
