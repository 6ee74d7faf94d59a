package postgrestest

import (
	"bufio"
	"context"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// Proxy is a network between clients and a server that a test can make fail. It does not speak TLS.
type Proxy struct {
	address, server string

	mu       sync.Mutex
	cuts     []*cut
	restored chan struct{} // closed while traffic passes
	// forgettings counts the calls of Forget.
	forgettings atomic.Int64
}

// A cut waits for a statement that contains its word.
type cut struct {
	word string
	done chan struct{}
}

// Proxy starts a proxy in front of the server until the test ends.
func (s *Server) Proxy(t testing.TB) *Proxy {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	p := &Proxy{address: listener.Addr().String(), server: s.address, restored: make(chan struct{})}
	close(p.restored)

	ctx, stop := context.WithCancel(context.WithoutCancel(t.Context()))
	var running sync.WaitGroup
	running.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			running.Go(func() { p.serve(ctx, client) })
		}
	})
	t.Cleanup(func() {
		stop()
		_ = listener.Close()
		running.Wait()
	})
	return p
}

// URL returns the connection string for the role postgres through the proxy.
func (p *Proxy) URL() string { return URL(p.address) }

// CutAfter loses the reply to the next statement whose text contains word, prepared or not. The server runs the statement,
// and commits it unless a transaction is open. Then the client's connection is closed, and so is the channel.
func (p *Proxy) CutAfter(word string) <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	c := &cut{word: word, done: make(chan struct{})}
	p.cuts = append(p.cuts, c)
	return c.done
}

// BlackHole lets nothing through, on old connections or new, and tells neither side. After restore, what was sent
// meanwhile arrives late, as it does when TCP sends it again.
func (p *Proxy) BlackHole() (restore func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	restored := make(chan struct{})
	p.restored = restored
	return sync.OnceFunc(func() { close(restored) })
}

// Forget drops all that is sent on the connections that are open, and tells neither side, as a firewall does that has
// lost its table. New connections work.
func (p *Proxy) Forget() { p.forgettings.Add(1) }

func (p *Proxy) takeCut(statement string) *cut {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, c := range p.cuts {
		if strings.Contains(statement, c.word) {
			p.cuts = append(p.cuts[:i], p.cuts[i+1:]...)
			return c
		}
	}
	return nil
}

// passable waits out a black hole. It returns false if the proxy stops first.
func (p *Proxy) passable(ctx context.Context) bool {
	p.mu.Lock()
	restored := p.restored
	p.mu.Unlock()
	select {
	case <-restored:
		return true
	case <-ctx.Done():
		return false
	}
}

// A link is one client's connection to the server.
type link struct {
	*Proxy
	client, server net.Conn
	cut            atomic.Pointer[cut]
	// since is the proxy's forgettings when the link was made.
	since int64
}

// write sends a message on, unless the link has been forgotten.
func (l *link) write(to net.Conn, message []byte) (err error) {
	if l.since == l.forgettings.Load() {
		_, err = to.Write(message)
	}
	return err
}

func (p *Proxy) serve(ctx context.Context, client net.Conn) {
	defer client.Close()
	if !p.passable(ctx) {
		return
	}
	server, err := net.Dial("tcp", p.server)
	if err != nil {
		return
	}
	l := &link{Proxy: p, client: client, server: server, since: p.forgettings.Load()}
	defer context.AfterFunc(ctx, l.close)()

	var both sync.WaitGroup
	for _, pass := range []func(context.Context){l.passRequests, l.passReplies} {
		both.Go(func() {
			pass(ctx)
			l.passable(ctx) // a black hole hides the end of a connection too
			l.close()
		})
	}
	both.Wait()
	if c := l.cut.Load(); c != nil {
		close(c.done)
	}
}

func (l *link) close() {
	_ = l.client.Close()
	_ = l.server.Close()
}

func (l *link) passRequests(ctx context.Context) {
	from := bufio.NewReader(l.client)
	prepared := statements{}
	request, err := readStartup(from)
	for err == nil && l.passable(ctx) {
		if err = l.write(l.server, request); err != nil {
			return
		}
		request, err = readMessage(from)
		if text, runs := prepared.track(request); runs && l.cut.Load() == nil {
			l.cut.Store(l.takeCut(text))
		}
	}
}

func (l *link) passReplies(ctx context.Context) {
	from := bufio.NewReader(l.server)
	for {
		reply, err := readMessage(from)
		if err != nil || !l.passable(ctx) {
			return
		}
		if l.cut.Load() == nil {
			err = l.write(l.client, reply)
		} else if reply[0] == readyForQuery {
			return
		}
		if err != nil {
			return
		}
	}
}
