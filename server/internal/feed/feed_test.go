package feed

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func Example() {
	f := New(1 << 10)
	at, _ := f.Seek("")
	f.Publish("note", "two\nlines")
	events, _, _ := f.Read(at)
	_, afterID, _ := bytes.Cut(events, []byte("\n"))
	fmt.Printf("%s", afterID)
	// Output:
	// event: note
	// data: "two\nlines"
}

func TestAFeedKeepsItsWindowAndLittleMore(t *testing.T) {
	const window = 1000
	f := New(window)
	var places []Place
	for i := range 500 {
		f.Publish("n", i)
		places = append(places, f.end())
		require.Less(t, len(f.text), 2*window+100)
	}
	for i, place := range places[:len(places)-1] {
		at, known := f.Seek(f.id(place))
		if f.end()-place <= window {
			require.True(t, known)
		}
		if events, _, _ := f.Read(at); known {
			assert.True(t, strings.HasPrefix(string(events), fmt.Sprintf("id: %s\nevent: n\ndata: %d\n\n", f.id(places[i+1]), i+1)))
		}
	}
}

func FuzzNoIDLeadsIntoTheMiddleOfAnEvent(f *testing.F) {
	for _, seed := range []string{"", "0", "5", "-1", "2e", "ffffffffffffffffff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, place string) {
		feed := New(100)
		for range len(place) {
			feed.Publish("n", "\n\n")
		}
		at, _ := feed.Seek(feed.epoch + place)
		events, _, ok := feed.Read(at)
		assert.True(t, ok && (len(events) == 0 || bytes.HasPrefix(events, []byte("id: "))))
	})
}
