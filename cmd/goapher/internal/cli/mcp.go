package cli

import (
	"errors"
	"io"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/goapher/goapher/adapter/mcptools"
)

func (a *app) mcpCommand() *cobra.Command {
	var (
		file    source
		db      database
		sources advisers
	)
	cmd := &cobra.Command{
		Use:   "mcp FILE",
		Short: "Offer a domain's plan, explain and run as MCP tools, on stdin and stdout",
		Long: `Offer a domain's plan, explain and run as MCP tools, on stdin and stdout. Runs are
stored, so the other commands can show, approve, resolve and resume them.`,
		Example: "  goapher mcp /srv/deploy.yaml",
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			if args[0] == "-" {
				return errors.New("the domain cannot come from stdin, which carries the protocol")
			}
			dom, err := a.load(args[0], file)
			if err != nil {
				return err
			}
			a.warnOfMock(dom)
			if dom.Config.Recoverer, err = sources.forRuns(false); err != nil {
				return err
			}
			store, err := db.create(ctx)
			if err != nil {
				return err
			}
			defer store.Close()
			dom.Config.Store = store
			server, err := mcptools.NewServer(dom)
			if err != nil {
				return err
			}
			err = server.Run(ctx, &mcp.IOTransport{Reader: io.NopCloser(a.stdin), Writer: unclosed{a.stdout}})
			if ctx.Err() != nil {
				return nil
			}
			return err
		},
	}
	file.attach(cmd)
	db.attach(cmd)
	sources.attach(cmd)
	return cmd
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }
