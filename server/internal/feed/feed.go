// Package feed keeps the latest server-sent events for any number of readers.
//
// The events are one text that only grows, and an event's id is the place at which it ends. A reader is no more than
// such a place, so it costs the publisher nothing, however slow it is.
package feed

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
)

// A Place is where a reader stands: the number of bytes that were published before it.
type Place int64

// A Feed is safe for concurrent use.
type Feed struct {
	// epoch tells this feed's ids from those of a process before it.
	epoch  string
	window int

	mu sync.Mutex
	// text holds whole events, from start on. Its bytes are never changed, so readers use them without the lock.
	text  []byte
	start Place
	// grown is closed by the next event. It is nil while nobody waits.
	grown chan struct{}
}

// New returns a feed that keeps at least the latest window bytes, and at most about twice as many.
func New(window int) *Feed {
	return &Feed{epoch: fmt.Sprintf("%08x-", rand.Uint32()), window: window}
}

// The ids have one length, since an event's own length is part of its id.
const (
	placeFormat = "%s%012x"
	frameFormat = "id: %s\nevent: %s\ndata: %s\n\n"
	endOfEvent  = "\n\n"
)

func (f *Feed) id(at Place) string { return fmt.Sprintf(placeFormat, f.epoch, int64(at)) }

// Publish adds an event, with data as JSON.
func (f *Feed) Publish(name string, data any) {
	encoded := encode(data)
	length := len(frameFormat) - 3*len("%s") + len(f.id(0)) + len(name) + len(encoded)

	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.text) > 2*f.window {
		cut := bytes.LastIndex(f.text[:len(f.text)-f.window], []byte(endOfEvent))
		if cut >= 0 {
			cut += len(endOfEvent)
			f.text, f.start = bytes.Clone(f.text[cut:]), f.start+Place(cut)
		}
	}
	f.text = fmt.Appendf(f.text, frameFormat, f.id(f.end()+Place(length)), name, encoded)
	if f.grown != nil {
		close(f.grown)
		f.grown = nil
	}
}

// Aside returns an event for one reader alone, which leaves it at its place.
func (f *Feed) Aside(at Place, name string, data any) []byte {
	return fmt.Appendf(nil, frameFormat, f.id(at), name, encode(data))
}

func encode(data any) []byte {
	encoded, err := json.Marshal(data)
	if err != nil {
		return []byte("null")
	}
	return encoded
}

func (f *Feed) end() Place { return f.start + Place(len(f.text)) }

// Seek returns the place after the event with an id. If the feed no longer has it, or never had, it returns its end
// and false.
func (f *Feed) Seek(id string) (Place, bool) {
	digits, ours := strings.CutPrefix(id, f.epoch)
	n, err := strconv.ParseInt(digits, 16, 64)
	at := Place(n)

	f.mu.Lock()
	defer f.mu.Unlock()
	if !ours || err != nil || at < f.start || at > f.end() || at > f.start && !bytes.HasSuffix(f.text[:at-f.start], []byte(endOfEvent)) {
		return f.end(), false
	}
	return at, true
}

// Read returns the events after a place, which the caller must not change, and a channel that is closed once there
// are more. It returns false if the reader has fallen so far behind that some are gone.
func (f *Feed) Read(at Place) (events []byte, more <-chan struct{}, ok bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if at < f.start {
		return nil, nil, false
	}
	if f.grown == nil {
		f.grown = make(chan struct{})
	}
	return f.text[at-f.start:], f.grown, true
}
