//go:build unix

package cli

import (
	"bytes"
	"context"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/workflowservice/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	"github.com/goapher/goapher/internal/testing/temporaltest"
)

// TestTemporalScripts runs the scripts in testdata/temporal, with a server at $ADDR.
func TestTemporalScripts(t *testing.T) {
	var server temporaltest.Server
	t.Cleanup(server.Stop)
	address := server.Address(t)
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/temporal",
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "field": field},
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Setenv("ADDR", address)
			return nil
		},
	})
}

// frontend stands in for a hosted Temporal, since the development server has no TLS.
type frontend struct {
	workflowservice.UnimplementedWorkflowServiceServer
	namespace, authorization chan string
}

func (f frontend) ListWorkflowExecutions(
	ctx context.Context, r *workflowservice.ListWorkflowExecutionsRequest,
) (*workflowservice.ListWorkflowExecutionsResponse, error) {
	f.namespace <- r.GetNamespace()
	for _, value := range metadata.ValueFromIncomingContext(ctx, "authorization") {
		f.authorization <- value
	}
	return &workflowservice.ListWorkflowExecutionsResponse{}, nil
}

func TestTheNamespaceAndTheAPIKeyReachTheServerOverTLS(t *testing.T) {
	f, service := frontend{namespace: make(chan string, 1), authorization: make(chan string, 1)}, grpc.NewServer()
	workflowservice.RegisterWorkflowServiceServer(service, f)
	server := httptest.NewUnstartedServer(http.HandlerFunc(service.ServeHTTP))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	authority := filepath.Join(t.TempDir(), "ca.pem")
	require.NoError(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))

	t.Setenv("TEMPORAL_NAMESPACE", "orders.a1b2")
	t.Setenv("TEMPORAL_API_KEY", "key-for-the-test")
	t.Setenv("TEMPORAL_TLS_SERVER_CA_CERT_PATH", authority)
	var output bytes.Buffer
	require.Zero(t, Main([]string{"runs", "--temporal", server.Listener.Addr().String()}, nil, &output, &output), output.String())

	assert.Equal(t, "orders.a1b2", <-f.namespace)
	require.Len(t, f.authorization, 1)
	assert.Equal(t, "Bearer key-for-the-test", <-f.authorization)
	assert.Empty(t, os.Getenv("TEMPORAL_API_KEY"), "actions would inherit the key")
}
