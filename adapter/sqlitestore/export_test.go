package sqlitestore

// Exec runs a statement on the connection that writes.
func (s *Store) Exec(query string) error { return s.writer.exec(query) }
