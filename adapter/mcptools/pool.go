package mcptools

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/action/actionspec"
	"github.com/goapher/goapher/qos"
)

// A Pool holds the sessions of the "mcp" actions in domain files. Actions that describe a server alike share one, which
// opens when the first of them runs. The zero value is ready, and safe for concurrent use.
type Pool struct {
	mu     sync.Mutex
	links  map[string]*link
	closed bool
}

type fileSettings struct {
	Server    fileServer                 `json:"server" jsonschema:"A command or a URL."`
	Tool      string                     `json:"tool" jsonschema:"The tool to call."`
	Arguments map[string]domain.Template `json:"arguments,omitempty" jsonschema:"${state.KEY} stands for a value."`
	Output    string                     `json:"output,omitempty" jsonschema:"The key that receives the result."`
	Save      actionspec.Save            `json:"save,omitempty" jsonschema:"State keys to set, each from a path in the result such as items.0.id."`
	Undo      fileUndo                   `json:"undo,omitzero" jsonschema:"The call that undoes it."`
}

type fileServer struct {
	Command []domain.Template          `json:"command,omitempty" jsonschema:"A program that speaks on its standard input and output, and its arguments."`
	Env     map[string]domain.Template `json:"env,omitempty" jsonschema:"The command's environment, beside ordinary variables such as PATH and HOME."`
	URL     domain.Template            `json:"url,omitzero" jsonschema:"A streamable HTTP endpoint."`
	SSE     bool                       `json:"sse,omitempty" jsonschema:"The URL is an SSE endpoint."`
	Headers map[string]domain.Template `json:"headers,omitempty" jsonschema:"Sent with each request. Write a secret as ${env.NAME}."`
}

type fileUndo struct {
	Tool      string                     `json:"tool" jsonschema:"A tool of the same server."`
	Arguments map[string]domain.Template `json:"arguments,omitempty" jsonschema:"Default: what the tool requires, looked for in the result and then in the call's arguments."`
}

// Kind returns the kind of action that a domain file writes as "mcp". Loading a file starts no server, so the tool's
// hints are not known: the action is qos.FireOnce unless the file says otherwise.
func (p *Pool) Kind() domain.Kind {
	return domain.NewKind("mcp", "Calls a tool of an MCP server.", func(spec *goap.ActionSpec, f fileSettings, opts domain.Options) error {
		switch {
		case (len(f.Server.Command) > 0) == f.Server.URL.Given():
			return errors.New("the server needs either a command or a url")
		case f.Undo.Tool != "" && spec.Compensate != nil:
			return errors.New("give either undo or compensate")
		case f.Undo.Tool != "" && f.Undo.Arguments == nil && f.Output == "":
			return errors.New("undo needs its arguments, or an output in which to find them")
		}
		if err := f.Save.Check(f.Output); err != nil {
			return err
		}
		spec.Qos, spec.Effects = orDefault(spec.Qos, qos.FireOnce), f.Save.Producing(spec.Effects)
		if f.Output != "" {
			spec.Effects = actionspec.Producing(spec.Effects, f.Output)
		}
		call := fileCall{p, f, opts}
		spec.Execute = call.execute
		if f.Undo.Tool != "" {
			spec.Compensate = call.undo
		}
		return nil
	})
}

// link gives the server's settings no state: what a model or a user wrote must not choose a program, or where a key goes.
func (p *Pool) link(ctx context.Context, f fileServer, opts domain.Options) (*link, error) {
	var errs []error
	text := func(t domain.Template) string {
		text, err := t.Text(ctx, nil)
		errs = append(errs, err)
		return text
	}
	s := Server{Dir: opts.Dir, Stderr: opts.Output, URL: text(f.URL), SSE: f.SSE, Header: http.Header{}}
	for _, argument := range f.Command {
		s.Command = append(s.Command, text(argument))
	}
	for _, name := range slices.Sorted(maps.Keys(f.Env)) {
		s.Env = append(s.Env, name+"="+text(f.Env[name]))
	}
	for name, value := range f.Headers {
		s.Header.Set(name, text(value))
	}
	if err := errors.Join(errs...); err != nil {
		return nil, actionspec.NeverBegan(err)
	}
	fresh, err := newLink(s)
	if err != nil {
		return nil, actionspec.NeverBegan(err)
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, errClosed
	}
	if p.links == nil {
		p.links = map[string]*link{}
	}
	key := fmt.Sprintf("%q %q %q %q %t %q", s.Command, s.Dir, s.Env, s.URL, s.SSE, s.Header)
	if p.links[key] == nil {
		fresh.stderrMasker = s.environmentMasker()
		p.links[key] = fresh
	}
	return p.links[key], nil
}

// Close ends the sessions, and waits for the commands to stop.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closed = true
	for _, l := range p.links {
		l.close()
	}
}
