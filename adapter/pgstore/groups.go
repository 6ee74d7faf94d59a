package pgstore

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// A groupUpdate is a call of UpdateGroup.
type groupUpdate struct {
	update func(state []byte) ([]byte, error)
	err    error
}

// UpdateGroup changes the state of a group, for every replica. It makes the store a qos.GroupStore. It holds no lock
// while it calls update, and calls it again if another replica has changed the state meanwhile.
func (s *Store) UpdateGroup(ctx context.Context, name string, update func(state []byte) ([]byte, error)) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	updates, known := s.groups.Load(name)
	if !known {
		updates, _ = s.groups.LoadOrStore(name, &batcher[*groupUpdate]{send: func(updates []*groupUpdate) {
			if err := s.updateGroup(escape(name), updates); err != nil {
				for _, u := range updates {
					u.err = err
				}
			}
		}})
	}
	u := &groupUpdate{update: update}
	<-updates.(*batcher[*groupUpdate]).add(u)
	return u.err
}

// updateGroup makes several updates with one read and one write.
func (s *Store) updateGroup(name string, updates []*groupUpdate) error {
	type group struct {
		State []byte
		Stamp int64
	}
	for {
		rows, err := query(s.open, s, brief, pgx.RowToStructByPos[group], "SELECT state, stamp FROM @.groups WHERE name = $1", name)
		if err != nil {
			return err
		}
		var g group
		if len(rows) > 0 {
			g = rows[0]
		}
		changed := false
		for _, u := range updates {
			var next []byte
			if next, u.err = u.update(g.State); u.err == nil && next != nil {
				g.State, changed = next, true
			}
		}
		if !changed {
			return nil
		}
		swapped, err := query(s.open, s, brief, pgx.RowTo[bool], "SELECT @.swap_group($1, $2, $3, $4)", name, g.Stamp, newToken(), g.State)
		if err != nil || swapped[0] {
			return err
		}
	}
}

// GroupNames returns those of the groups that have a state, in order.
func (s *Store) GroupNames(ctx context.Context) ([]string, error) {
	names, err := query(ctx, s, brief, pgx.RowTo[string], "SELECT name FROM @.groups ORDER BY name")
	for i, name := range names {
		names[i] = unescape(name)
	}
	return names, err
}
