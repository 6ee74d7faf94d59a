package mcptools

import (
	"context"
	"fmt"
	"slices"

	"github.com/tmc/langchaingo/tools"

	"github.com/goapher/goapher/internal/action/actionspec"
	"github.com/goapher/goapher/internal/text/suggest"
)

// A Client has the tools of one or more servers, as they were listed when it connected. It is safe for concurrent use.
type Client struct {
	links []*link
	tools []*tool
}

// Connect starts or reaches the servers, and lists their tools; ctx bounds only that. Where several servers have a tool
// of one name, each is called SERVER_TOOL.
func Connect(ctx context.Context, servers ...Server) (_ *Client, err error) {
	c := &Client{}
	defer func() {
		if err != nil {
			c.Close()
		}
	}()
	offers := map[string]int{}
	for i, server := range servers {
		l, err := newLink(server)
		if err != nil {
			return nil, fmt.Errorf("server %d: %w", i+1, err)
		}
		l.masker = server.masker()
		l.stderrMasker = l.masker
		c.links = append(c.links, l)
		listed, err := l.list(ctx)
		if err != nil {
			return nil, actionspec.MaskError(l.masker, err)
		}
		c.tools = append(c.tools, listed...)
		for _, t := range listed {
			offers[t.name]++
		}
	}

	taken := map[string]bool{}
	for _, t := range c.tools {
		if offers[t.remote] > 1 {
			t.name = t.qualified()
		}
		if taken[t.name] {
			return nil, fmt.Errorf("two tools would be called %q: give each server a Name of its own", t.name)
		}
		taken[t.name] = true
	}
	return c, nil
}

func (t *tool) qualified() string { return t.link.server.name() + "_" + t.remote }

// Tools returns every tool. Each takes a JSON object, and returns text; a result with isError is an error. Given to
// package langchain, each also brings its input schema, its QoS and its undo.
//
// A tool with readOnlyHint or idempotentHint has qos.Retry, and any other qos.FireOnce. The key x-compensation-pair, in
// its annotations or its _meta, names the tool of the same server that undoes it. If x-action-type is "compensation",
// that key names the tool that it undoes; if it is "read", the tool counts as read-only. An undo is retried after an
// unknown outcome only if it has idempotentHint.
func (c *Client) Tools() []tools.Tool {
	var all []tools.Tool
	for _, t := range c.tools {
		all = append(all, t)
	}
	return all
}

// find knows each tool as SERVER_TOOL too, which stays right when a server is added.
func (c *Client) find(name string) (*tool, error) {
	for _, called := range []func(*tool) string{(*tool).Name, (*tool).qualified} {
		if i := slices.IndexFunc(c.tools, func(t *tool) bool { return called(t) == name }); i >= 0 {
			return c.tools[i], nil
		}
	}
	var names []string
	for _, t := range c.tools {
		if t.remote == name {
			return nil, fmt.Errorf("several servers have a tool %q: name one, such as %q", name, t.name)
		}
		names = append(names, t.name)
	}
	return nil, suggest.Unknown("tool", name, names)
}

// Close ends the sessions, and waits for the commands to stop.
func (c *Client) Close() {
	for _, l := range c.links {
		l.close()
	}
}
