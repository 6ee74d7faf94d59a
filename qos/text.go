package qos

import (
	"errors"
	"os/exec"
	"regexp"
	"strings"
	"sync"
)

// lostWording matches, in lower case, how programs say that a connection broke or timed out after it was made.
var lostWording = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		// The system, and many clients.
		`connection (?:was )?(?:reset|aborted|lost)`, `lost connection`, `reset by peer`, `broken pipe`, `forcibly closed`,
		`closed by (?:the )?(?:remote|peer|server|foreign)`, `read (?:operation )?time(?:d )?out`, `gateway time-?out`,
		// curl, wget and git.
		`curl: \((?:16|18|52|55|56|92)\)`, `empty reply from server`, `(?:recv|send) failure`, `transfer closed with`,
		`operation timed out after`, `operation too slow`, `returned error: 504`, `no data received`, `read error \(`,
		`hung up unexpectedly`,
		// Python, and the AWS CLI.
		`connection(?:reset|aborted)error`, `remote end closed connection`, `server ?disconnected`, `readtimeout`,
		`incompleteread`, `(?:timeouterror|socket\.timeout): timed out\s*$`, `connection was closed before`,
		// Node.
		`\be(?:connreset|connaborted|pipe|sockettimedout)\b`, `(?:read|write) etimedout`, `socket hang up`, `other side closed`,
		`und_err_(?:socket|headers_timeout|body_timeout)`, `timeout of \d+ ?ms exceeded`, `aborted due to timeout`,
		`connection terminated unexpectedly`,
		// Java.
		`nohttpresponseexception`, `unexpected end of (?:file from server|stream)`, `request timed out`, `received no bytes`,
		`error occurred while sending to the backend`, `last packet successfully received`,
		// psql, mysql and the drivers.
		`closed the connection unexpectedly`, `connection has been closed unexpectedly`, `connection to server was lost`,
		`terminating connection`, `ssl syscall error`, `could not receive data from server`, `server has gone away`,
		`driver: bad connection`, `(?m:(?:^|: )(?:invalid connection|conn closed)$)`,
		// Go, and so kubectl.
		`(?m:: (?:unexpected )?eof$)`, `(?:read|write) tcp \S+ i/o timeout`, `context deadline exceeded`, `client\.timeout`,
		`timeout awaiting response headers`, `server sent goaway`, `stream error: stream id`, `unable to return a response in the time`,
		`code = (?:canceled|deadlineexceeded|internal|unavailable|dataloss)\b`,
	}, "|"))
})

// connectingWording matches the same words where they are about making the connection.
var connectingWording = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`while waiting for connection \(client\.timeout`, `curl: \(35\).*`, `kex_exchange_identification: .*`,
		`connection to server at .* failed: .*`, `code = unavailable desc = .*error while dialing`,
	}, "|"))
})

// readsAsLost reports whether err's text, or the error output that a command's error holds, tells of a lost connection.
func readsAsLost(err error) bool {
	text := err.Error()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		text += "\n" + string(exit.Stderr)
	}
	return lostWording().MatchString(connectingWording().ReplaceAllString(strings.ToLower(text), ""))
}
