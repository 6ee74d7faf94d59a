package sqlitestore

import (
	"context"
	"database/sql"
)

// UpdateGroup changes the state of a group, for every process that has the file open. It makes the store a qos.GroupStore.
func (s *Store) UpdateGroup(_ context.Context, name string, update func(state []byte) ([]byte, error)) error {
	return s.explain(s.writer.do(func() error {
		var state []byte
		_, err := s.writer.get("SELECT state FROM groups WHERE name = ?", []any{name}, &state)
		if err == nil {
			state, err = update(state)
		}
		if err != nil || state == nil {
			return err
		}
		return s.writer.exec("INSERT INTO groups VALUES (?, ?) ON CONFLICT DO UPDATE SET state = excluded.state", name, string(state))
	}))
}

// GroupNames returns those of the groups that have a state, in order.
func (s *Store) GroupNames(ctx context.Context) (names []string, err error) {
	err = s.each(ctx, func(rows *sql.Rows) error {
		names = append(names, "")
		return rows.Scan(&names[len(names)-1])
	}, "SELECT name FROM groups ORDER BY name")
	return names, err
}
