package domain

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/adapt"
	"github.com/goapher/goapher/internal/document"
	"github.com/goapher/goapher/internal/textfile"
)

// maxOutputBytes bounds what a command or a response can add to the state.
const maxOutputBytes = 16 << 20

// The variables that name the files of an exchange.
const (
	stateFile  = "GOAPHER_STATE"
	outputFile = "GOAPHER_OUTPUT"
	spendFile  = "GOAPHER_SPEND"
)

// An exchange is the private folder through which one command gets the state and gives its results.
type exchange struct{ dir string }

func newExchange(s goap.State) (exchange, error) {
	state, err := jsonText(s.Clone())
	if err != nil {
		return exchange{}, adapt.NeverBegan(fmt.Errorf("cannot write the state as JSON: %w", err))
	}
	parent, err := filepath.Abs(os.TempDir()) // the command runs in another folder than we do
	if err != nil {
		return exchange{}, err
	}
	dir, err := os.MkdirTemp(parent, "goapher-")
	if err != nil {
		return exchange{}, fmt.Errorf("cannot make a folder for $%s: %w", stateFile, err)
	}
	e := exchange{dir}
	if err := os.WriteFile(e.path(stateFile), []byte(state+"\n"), 0o600); err != nil {
		e.remove()
		return exchange{}, fmt.Errorf("cannot write $%s: %w", stateFile, err)
	}
	return e, nil
}

func (e exchange) path(file string) string { return filepath.Join(e.dir, file+".json") }

func (e exchange) remove() { _ = os.RemoveAll(e.dir) }

func (e exchange) variables() []string {
	var env []string
	for _, file := range []string{stateFile, outputFile, spendFile} {
		env = append(env, file+"="+e.path(file))
	}
	return env
}

// output returns the state that the command wrote, or nil if it wrote none.
func (e exchange) output() (goap.State, error) {
	return readResult(e, outputFile, data())
}

// reportSpend charges the run with what the command says that it used.
func (e exchange) reportSpend(ctx context.Context) error {
	amounts, err := readResult(e, spendFile, amount())
	for resource, amount := range amounts {
		graph.Spend(ctx, resource, amount)
	}
	return err
}

// readResult reads a file that holds one JSON object, or nothing.
func readResult[V any](e exchange, file string, value shape[V]) (map[string]V, error) {
	info, err := os.Stat(e.path(file))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err == nil && !info.Mode().IsRegular():
		return nil, fmt.Errorf("$%s is not a plain file", file)
	}
	text, err := textfile.Read(e.path(file), maxOutputBytes)
	if err != nil {
		return nil, fmt.Errorf("$%s: %w", file, err)
	}
	d := decoder{file: "$" + file}
	root := d.parse(".json", text)
	if root == nil || root.Kind == document.Null {
		return nil, d.err()
	}
	values := mapOf(value).read(&d, root)
	return values, d.err()
}
