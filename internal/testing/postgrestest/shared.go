package postgrestest

import (
	"sync"
	"testing"
)

// Shared is one server for all the tests of a package, started by the first that asks for it. None of them may stop it.
//
//	var postgres postgrestest.Shared
//
//	func TestMain(m *testing.M) {
//		defer postgres.Close()
//		m.Run()
//	}
type Shared struct {
	mu     sync.Mutex
	server *Server
}

// Server returns the server.
func (s *Shared) Server(t testing.TB) *Server {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.server == nil {
		server := &Server{}
		defer func() {
			if s.server == nil { // the test was skipped or failed
				server.remove()
			}
		}()
		server.create(t)
		s.server = server
	}
	return s.server
}

// Close stops and removes the server, if it was started. It leaves no goroutine behind.
func (s *Shared) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.server != nil {
		s.server.remove()
		s.server = nil
	}
}
