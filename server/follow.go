package server

import (
	"context"
	"sync"
	"time"

	"github.com/goapher/goapher/graph"
)

// followAfterReader is how long a server goes on following with no reader, so that one who comes back misses nothing.
const followAfterReader = time.Minute

// maxFollowLag is how far behind the store a server may fall. What it has missed beyond that is too much to read at once.
const maxFollowLag = time.Minute

// A follower feeds the stream from a shared store, which has the entries of every replica. It reads them only while
// somebody wants them.
type follower struct {
	mu        sync.Mutex
	following bool
	cursor    string
	// read is when the cursor was got, and wanted when the stream last had a reader.
	read, wanted time.Time
}

func (s *Server) sharedStore() (graph.SharedStore, bool) {
	store, shared := s.cfg.Store.(graph.SharedStore)
	return store, shared
}

// follow sees to it that the stream has every entry that is stored from now on.
func (s *Server) follow(ctx context.Context) error {
	store, shared := s.sharedStore()
	if !shared {
		return nil
	}
	f := &s.follower
	f.mu.Lock()
	f.wanted = time.Now()
	following := f.following
	f.mu.Unlock()
	if following {
		return nil
	}
	_, cursor, err := store.Changes(ctx, "")
	if err != nil {
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.following {
		f.following, f.cursor, f.read = true, cursor, time.Now()
		s.feed.Publish("reset", struct{}{}) // for a reader who comes back from before the gap
	}
	return nil
}

// keepFollowing runs until the server stops. It logs no failure, since the summary's reader does.
func (s *Server) keepFollowing(store graph.SharedStore) {
	for f, ticks := &s.follower, time.Tick(streamPace); ; {
		select {
		case <-s.running.Done():
			return
		case <-ticks:
		}
		f.mu.Lock()
		if s.readers.Load() > 0 {
			f.wanted = time.Now()
		}
		f.following = f.following && time.Since(f.wanted) < followAfterReader
		following, cursor := f.following, f.cursor
		if time.Since(f.read) > maxFollowLag {
			cursor = ""
		}
		f.mu.Unlock()
		if !following {
			continue
		}
		entries, next, err := store.Changes(s.running, cursor)
		if err != nil {
			continue
		}
		if cursor == "" {
			s.feed.Publish("reset", struct{}{})
		}
		for _, entry := range entries {
			s.publish(entry)
		}
		f.mu.Lock()
		f.cursor, f.read = next, time.Now()
		f.mu.Unlock()
	}
}
