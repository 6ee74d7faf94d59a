package recovery

import (
	"context"
	"crypto/tls"
	"errors"
	"io/fs"
	"net"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strconv"

	"github.com/goapher/goapher/qos"
)

// A typed is what the type of an error says. It outranks the text, which may hold anything that a user typed.
type typed struct {
	category Category
	// phrase is how errors of the type are worded, by which to find their pattern. It is empty where the type says no
	// more than the category.
	phrase string
	// refinable says that the text may tell more, as when an HTTP 429 is about a quota.
	refinable bool
}

func readType(err error) (typed, bool) {
	if status, ok := httpStatus(err); ok {
		return typed{NetworkError, "HTTP " + strconv.Itoa(status), status/100 == 4}, true
	}
	if e, ok := errors.AsType[*exec.Error](err); ok {
		return typed{category: BashError, phrase: "exec: " + e.Err.Error()}, true
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError(e), true
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return typed{category: WriteError, phrase: "rename x: " + e.Err.Error()}, true
	}
	for _, known := range []error{fs.ErrNotExist, fs.ErrPermission, fs.ErrExist} {
		if errors.Is(err, known) && !is[*net.OpError](err) {
			return pathError(&fs.PathError{Op: "open", Err: known}), true
		}
	}
	switch {
	case is[*tls.CertificateVerificationError](err):
		return typed{NetworkError, "certificate verify failed", true}, true
	case is[*net.DNSError](err):
		return typed{category: NetworkError, phrase: "no such host"}, true
	case errors.Is(err, context.Canceled):
		return typed{category: Unknown, phrase: "context canceled"}, true
	case is[*net.OpError](err), is[*url.Error](err):
		return typed{category: NetworkError, refinable: true}, true
	}
	return typed{}, false
}

func pathError(e *fs.PathError) typed {
	switch {
	case e.Op == "fork/exec", e.Op == "chdir":
		return typed{category: BashError, phrase: e.Op + " x: " + e.Err.Error()}
	case errors.Is(e.Err, fs.ErrExist),
		slices.Contains([]string{"write", "mkdir", "remove", "unlinkat", "chmod", "chown", "truncate", "sync"}, e.Op):
		return typed{category: WriteError, phrase: "write x: " + e.Err.Error()}
	}
	return typed{category: ReadError, phrase: e.Err.Error()}
}

func httpStatus(err error) (int, bool) {
	var plain interface{ StatusCode() int }
	var prefixed interface{ HTTPStatusCode() int }
	switch e, ok := errors.AsType[*qos.HTTPError](err); {
	case ok:
		return e.StatusCode, true
	case errors.As(err, &plain):
		return plain.StatusCode(), plain.StatusCode() >= 400
	case errors.As(err, &prefixed):
		return prefixed.HTTPStatusCode(), prefixed.HTTPStatusCode() >= 400
	}
	return 0, false
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// textOf adds the error output that a command's error holds but does not print.
func textOf(err error) string {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return err.Error() + "\n" + string(exit.Stderr)
	}
	return err.Error()
}
