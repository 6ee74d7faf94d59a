package cli

import (
	"github.com/spf13/cobra"

	"github.com/goapher/goapher/domain"
)

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of domain files, for editors",
		Example: "  goapher schema > domain.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			schema, err := domain.Schema(a.domainOptions())
			if err != nil {
				return err
			}
			_, err = a.stdout.Write(schema)
			return err
		},
	}
}
