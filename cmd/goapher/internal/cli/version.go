package cli

import (
	"runtime"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/internal/release/version"
)

type build struct {
	Version  string `json:"version"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

func (a *app) versionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			v := build{Version: version.String(), Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
			return a.print(v, func(p page) { p.linef("goapher %s %s %s", v.Version, v.Go, v.Platform) })
		},
	}
	a.addJSONFlag(cmd)
	return cmd
}
