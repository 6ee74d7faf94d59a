package cli

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

//go:embed starter
var starters embed.FS

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [FILE]",
		Short: "Write a small domain file to start from",
		Long:  "Init writes a working domain to FILE, or goapher.yaml. It is JSON if FILE ends in .json. No file is overwritten.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			path := "goapher.yaml"
			if len(args) == 1 {
				path = args[0]
			}
			if err := writeStarter(path); err != nil {
				return err
			}
			return a.print(nil, func(p page) {
				p.linef("Wrote %s. Next:", path)
				p.linef("  goapher plan %s", path)
				p.linef("  goapher run %s", path)
			})
		},
	}
}

func writeStarter(path string) error {
	name := "starter/domain.yaml"
	if strings.EqualFold(filepath.Ext(path), ".json") {
		name = "starter/domain.json"
	}
	text, err := starters.ReadFile(name)
	if err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists: name another file, as in goapher init other.yaml", path)
	}
	if err != nil {
		return err
	}
	_, err = f.Write(text)
	return errors.Join(err, f.Close())
}
