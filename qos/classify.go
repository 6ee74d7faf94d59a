package qos

import (
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/url"
	"syscall"
	"time"

	"github.com/cenkalti/backoff/v4"
)

// Failure is what an error says about an attempt. The zero value is a plain failure.
// It is plain data, so that it can be stored or sent where the error itself cannot go.
type Failure struct {
	// Unknown: the action may have happened. It is never set together with NotApplied.
	Unknown bool `json:"unknown,omitempty"`
	// NotApplied: nothing happened.
	NotApplied bool `json:"not_applied,omitempty"`
	// Permanent: trying again is hopeless.
	Permanent bool `json:"permanent,omitempty"`
	// Abort: the run must end.
	Abort bool `json:"abort,omitempty"`
	// RetryAfter is the least wait that the other side asked for.
	RetryAfter time.Duration `json:"retry_after_ns,omitempty"`
	// Retry is the answer of [ActionQos.RetryIf], where it was asked.
	Retry *bool `json:"retry,omitempty"`
}

// Classify reads err and every error that it wraps or joins. "It may have happened" outranks "nothing happened".
//
// Besides this package's markers and backoff.Permanent, it knows these:
//
//   - Nothing happened: a connection that was never made, a DNS failure, a refused certificate, HTTP 429,
//     and HTTP 503 with Retry-After.
//   - It may have happened: a timeout, a cancelled context, a lost connection, any other HTTP 5xx, and a process
//     that died by a signal.
//
// An HTTP status is read from an [HTTPError], or from any error with a method StatusCode() int or HTTPStatusCode() int.
// An error with a method Failure() Failure speaks for itself, and what it wraps is not read.
func Classify(err error) Failure {
	var f Failure
	f.read(err)
	return f
}

// Classify is the function [Classify], with what Strict and RetryIf make of the error added.
func (q ActionQos) Classify(err error) Failure {
	f := Classify(err)
	if q.Strict && err != nil && !f.NotApplied && !f.Permanent {
		f.Unknown = true
	}
	if q.RetryIf != nil && !f.Permanent && !f.Abort {
		f.Retry = new(q.RetryIf(err))
	}
	return f
}

// Mark returns err marked with f's classes. It rebuilds an error from its stored message and Failure.
func (f Failure) Mark(err error) error {
	f.Retry = nil
	return mark(err, f)
}

func (f *Failure) add(g Failure) {
	f.Unknown = f.Unknown || g.Unknown
	f.NotApplied = (f.NotApplied || g.NotApplied) && !f.Unknown
	f.Permanent = f.Permanent || g.Permanent
	f.Abort = f.Abort || g.Abort
	f.RetryAfter = max(f.RetryAfter, g.RetryAfter)
}

//nolint:errorlint // This is the walk down the chain: it looks at one link at a time.
func (f *Failure) read(err error) {
	switch {
	case err == nil:
		return
	case neverConnected(err):
		f.add(Failure{NotApplied: true}) // whatever the cause, even a timeout
		return
	}
	if classed, ok := err.(interface{ Failure() Failure }); ok {
		f.add(classed.Failure()) // what it wraps is detail
		return
	}
	if request, ok := err.(*url.Error); ok && request.Op != "parse" {
		// A request that got no answer may have been served, unless its cause shows otherwise.
		cause := Classify(request.Err)
		cause.Unknown = !cause.NotApplied
		f.add(cause)
		return
	}
	f.add(classifyLink(err))
	switch wrapper := err.(type) {
	case interface{ Unwrap() error }:
		f.read(wrapper.Unwrap())
	case interface{ Unwrap() []error }:
		for _, inner := range wrapper.Unwrap() {
			f.read(inner)
		}
	}
}

//nolint:errorlint // See read.
func neverConnected(err error) bool {
	switch e := err.(type) {
	case *net.DNSError, *tls.CertificateVerificationError:
		return true
	case *net.OpError:
		return e.Op == "dial" || e.Op == "proxyconnect"
	}
	return err == syscall.ECONNREFUSED
}

//nolint:errorlint // See read.
func classifyLink(err error) Failure {
	switch err {
	case context.Canceled, io.EOF, io.ErrUnexpectedEOF, net.ErrClosed, syscall.ECONNRESET, syscall.ECONNABORTED, syscall.EPIPE:
		return Failure{Unknown: true}
	}
	switch e := err.(type) {
	case *markedError:
		return e.failure
	case *backoff.PermanentError:
		return Failure{Permanent: true}
	case *HTTPError:
		return classifyStatus(e.StatusCode, e.RetryAfter)
	case *net.OpError:
		return Failure{Unknown: true}
	case interface{ StatusCode() int }:
		return classifyStatus(e.StatusCode(), nil)
	case interface{ HTTPStatusCode() int }:
		return classifyStatus(e.HTTPStatusCode(), nil)
	case interface{ ExitCode() int }:
		return Failure{Unknown: e.ExitCode() < 0}
	case interface{ Timeout() bool }:
		return Failure{Unknown: e.Timeout()}
	}
	return Failure{}
}
