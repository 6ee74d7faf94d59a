package qos_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/qos"
)

// exited is the error of a command that printed text and failed. Its own message does not have the text.
func exited(text string) error {
	return &exec.ExitError{ProcessState: new(os.ProcessState), Stderr: []byte(text)}
}

func TestTextOfALostConnectionPutsOnlyAnUnmarkedUnsafeActionInDoubt(t *testing.T) {
	for _, text := range []string{
		"curl: (52) Empty reply from server",
		"curl: (56) Recv failure: Connection reset by peer",
		"curl: (28) Operation timed out after 1001 milliseconds with 0 bytes received",
		"curl: (52) Empty reply from server\ncurl: (7) Failed to connect to shop port 80: Connection refused",
		"http.client.RemoteDisconnected: Remote end closed connection without response",
		"requests.exceptions.ReadTimeout: HTTPConnectionPool(host='shop', port=80): Read timed out. (read timeout=1)",
		"Traceback (most recent call last):\nTimeoutError: timed out\n",
		"httpx.RemoteProtocolError: Server disconnected without sending a response.",
		"Error: socket hang up",
		"Error: read ECONNRESET",
		"TypeError: fetch failed\n  [cause]: SocketError: other side closed",
		"java.net.SocketTimeoutException: Read timed out",
		"java.net.SocketException: Unexpected end of file from server",
		"java.net.http.HttpTimeoutException: request timed out",
		"server closed the connection unexpectedly\n\tThis probably means the server terminated abnormally",
		"FATAL:  terminating connection due to administrator command",
		"ERROR 2013 (HY000): Lost connection to MySQL server during query",
		`error when creating "job.yaml": Post "https://cluster/apis/batch/v1/jobs": EOF`,
		"Unable to connect to the server: net/http: request canceled (Client.Timeout exceeded while awaiting headers)",
		"error: http2: client connection lost",
		`Read timeout on endpoint URL: "https://lambda.example/invocations"`,
		`Connection was closed before we received a valid response from endpoint URL: "https://sqs.example/".`,
		"charge: rpc error: code = DeadlineExceeded desc = too slow",
	} {
		err := errors.New(text)
		assert.Equal(t, unknown, qos.FireOnce.Classify(err), text)
		assert.Equal(t, unknown, qos.FireOnce.Classify(fmt.Errorf("pay: %w", exited(text))), text)
		assert.Zero(t, qos.Retry.Classify(err), text)
		assert.Zero(t, qos.Classify(err), text)
		assert.Equal(t, notApplied, qos.FireOnce.Classify(qos.NotApplied(err)), text)
		assert.Equal(t, qos.Failure{Permanent: true}, qos.FireOnce.Classify(qos.Permanent(err)), text)
		assert.Zero(t, qos.FireOnce.Classify(classedError{error: err}), text)
	}
}

func TestOtherTextIsAPlainFailureAndProvesNothing(t *testing.T) {
	for _, text := range []string{
		"card declined",
		"curl: (7) Failed to connect to shop port 80 after 0 ms: Connection refused",
		"curl: (28) Connection timed out after 1001 milliseconds",
		"curl: (35) Recv failure: Connection reset by peer",
		"curl: (22) The requested URL returned error: 402",
		"requests.exceptions.ConnectTimeout: Connection to shop timed out. (connect timeout=1)",
		"TimeoutError: timed out\n\nurllib.error.URLError: <urlopen error timed out>",
		"Error: connect ECONNREFUSED 127.0.0.1:80",
		"Error: connect ETIMEDOUT 127.0.0.1:80",
		"java.net.SocketTimeoutException: Connect timed out",
		`psql: error: connection to server at "db", port 5432 failed: server closed the connection unexpectedly`,
		"Unable to connect to the server: dial tcp 127.0.0.1:443: i/o timeout",
		"Unable to connect to the server: net/http: TLS handshake timeout",
		"net/http: request canceled while waiting for connection (Client.Timeout exceeded while awaiting headers)",
		`Connect timeout on endpoint URL: "https://sqs.example/"`,
		"sh: unexpected EOF while looking for matching `\"'",
		"invalid connection string",
	} {
		assert.Zero(t, qos.FireOnce.Classify(errors.New(text)), text)
	}
}
