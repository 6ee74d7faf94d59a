package pgstore

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
)

// pruneBatch is how many runs one transaction deletes.
const pruneBatch = 200

// A candidate is a run that is old enough to prune. It is kept if it has changed since it was chosen.
type candidate struct {
	ID      string `json:"id"`
	Updated int64  `json:"updated"`
	Entries int64  `json:"entries"`
}

// Prune deletes the final runs that were last updated before a time, with their children, and counts them without.
// It leaves those that only a later version can read.
func (s *Store) Prune(ctx context.Context, before time.Time) (int, error) {
	final := slices.DeleteFunc(event.Statuses(), func(status graph.Status) bool { return !status.Final() })
	candidates, err := query(ctx, s, slow, pgx.RowToStructByPos[candidate],
		"SELECT id, updated, entries FROM @.runs WHERE status = ANY ($1) AND updated < $2 AND format <= $3 AND root = '' ORDER BY id",
		statusNames(final), nanoseconds(before), event.LatestFormat)
	if err != nil {
		return 0, err
	}
	total := 0
	for batch := range slices.Chunk(candidates, pruneBatch) {
		data, err := json.Marshal(batch)
		if err != nil {
			return total, err
		}
		deleted, err := query(ctx, s, slow, pgx.RowTo[int], "SELECT count(*) FROM @.prune($1) WHERE outcome = 'done'", string(data))
		if err != nil {
			return total, err
		}
		total += deleted[0]
	}
	return total, nil
}
