package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"

	"github.com/spf13/cobra"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"

	"github.com/goapher/goapher/adapter/temporalrun"
)

// A cluster is the flags that name a Temporal cluster. TLS and the API key come from Temporal's own variables.
type cluster struct{ address, namespace, queue string }

func (c *cluster) attach(cmd *cobra.Command) {
	cmd.Flags().StringVar(&c.address, "temporal", "", "use the Temporal server at `HOST:PORT`")
	cmd.Flags().StringVar(&c.namespace, "namespace", "", "the Temporal namespace (default: $TEMPORAL_NAMESPACE, or default)")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error { return c.check(cmd) }
}

func (c *cluster) attachQueue(cmd *cobra.Command) {
	cmd.Flags().StringVar(&c.queue, "task-queue", "", "the Temporal task queue of the domain (default: its name)")
}

func (c cluster) chosen() bool { return c.address != "" }

// check refuses the flags that would do nothing. An empty --temporal, as from a variable that is not set, must not
// leave a run to this machine.
func (c cluster) check(cmd *cobra.Command) error {
	refuse := func(why string, names ...string) error {
		for _, name := range names {
			if cmd.Flags().Changed(name) {
				return fmt.Errorf("--%s %s", name, why)
			}
		}
		return nil
	}
	if !cmd.Flags().Changed("temporal") {
		return refuse("needs --temporal", "namespace", "task-queue")
	}
	if host, port, err := net.SplitHostPort(c.address); err != nil || host == "" || port == "" {
		return fmt.Errorf("--temporal %q: want HOST:PORT, such as localhost:7233", c.address)
	}
	if cmd.Name() == "worker" {
		return nil
	}
	return cmp.Or(
		refuse("cannot go with --temporal, which keeps the runs itself", "db", "no-store"),
		refuse("cannot go with --temporal: give it to goapher worker", "parallel", "recover", "patterns", "index", "verbose", "file"),
	)
}

// flags returns the flags by which another command finds the same runs.
func (c cluster) flags() string {
	flags := " --temporal " + shellWord(c.address)
	if c.namespace != "" {
		flags += " --namespace " + shellWord(c.namespace)
	}
	return flags
}

func (c cluster) dial(ctx context.Context, handler slog.Handler) (client.Client, error) {
	opts, err := envconfig.LoadClientOptions(envconfig.LoadClientOptionsRequest{DisableFile: true})
	// The commands of actions inherit what is left.
	err = errors.Join(err, os.Unsetenv("TEMPORAL_API_KEY"), os.Unsetenv("TEMPORAL_TLS_CLIENT_KEY_DATA"))
	if err != nil {
		return nil, fmt.Errorf("the TEMPORAL_ variables: %w", err)
	}
	opts.HostPort, opts.Namespace = c.address, cmp.Or(c.namespace, opts.Namespace)
	opts.Logger = log.NewStructuredLogger(slog.New(handler))
	conn, err := client.DialContext(ctx, opts)
	if err != nil {
		return nil, fmt.Errorf("Temporal at %s: %w", c.address, err) //nolint:staticcheck // it is a name
	}
	return conn, nil
}

// A remote is a connection to the runs on a cluster.
type remote struct {
	*temporalrun.Client
	conn client.Client
}

func (c cluster) connect(ctx context.Context, opts temporalrun.ClientOptions) (remote, error) {
	conn, err := c.dial(ctx, slog.DiscardHandler)
	if err != nil {
		return remote{}, err
	}
	return remote{temporalrun.NewClient(conn, opts), conn}, nil
}

func (r remote) Close() error {
	r.conn.Close()
	return nil
}
