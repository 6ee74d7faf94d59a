package cli

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/internal/text/printable"
)

func (a *app) pruneCommand() *cobra.Command {
	var db database
	var olderThan string
	cmd := &cobra.Command{
		Use:     "prune --older-than AGE",
		Short:   "Delete the runs that ended long ago",
		Long:    "Delete the runs that ended long ago. Their ids can then be used again. Runs that have not ended stay.",
		Example: "  goapher prune --older-than 30d",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			age, err := parseAge(olderThan)
			if err != nil {
				return err
			}
			store, err := db.open(cmd.Context())
			if err != nil {
				return err
			}
			defer store.Close()
			deleted, err := store.Prune(cmd.Context(), time.Now().Add(-age))
			if err != nil {
				return err
			}
			return a.print(map[string]int{"deleted": deleted}, func(p page) { p.linef("deleted %s", printable.Count(deleted, "run")) })
		},
	}
	a.addJSONFlag(cmd)
	db.attach(cmd)
	cmd.Flags().StringVar(&olderThan, "older-than", "", "the least `AGE` of the runs to delete, such as 30d or 12h")
	_ = cmd.MarkFlagRequired("older-than") // the flag exists
	return cmd
}

func parseAge(text string) (time.Duration, error) {
	age, err := time.ParseDuration(text)
	if number, inDays := strings.CutSuffix(text, "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		age = time.Duration(days) * 24 * time.Hour
	}
	if err != nil || age < 0 {
		return 0, fmt.Errorf("--older-than %q: want an age such as 30d or 12h", text)
	}
	return age, nil
}
