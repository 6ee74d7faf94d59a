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
	"github.com/goapher/goapher/internal/action/actionspec"
	"github.com/goapher/goapher/internal/action/process"
	"github.com/goapher/goapher/internal/text/document"
	"github.com/goapher/goapher/internal/text/redact"
	"github.com/goapher/goapher/internal/text/textfile"
	"github.com/goapher/goapher/internal/text/valuetext"
)

// The variables that name the files of an exchange.
const (
	stateFile  = "GOAPHER_STATE"
	outputFile = "GOAPHER_OUTPUT"
	spendFile  = "GOAPHER_SPEND"
)

// An exchange is the private folder through which one command gets the state and gives its results.
type exchange struct {
	*process.Workspace
	masker redact.Masker
}

func newExchange(job string, s goap.State, masker redact.Masker) (exchange, error) {
	state, err := valuetext.JSON(s.Clone())
	if err != nil {
		return exchange{}, actionspec.NeverBegan(fmt.Errorf("cannot write the state as JSON: %w", err))
	}
	workspace, err := process.NewWorkspace(job)
	if err != nil {
		return exchange{}, fmt.Errorf("cannot make a folder for $%s: %w", stateFile, err)
	}
	e := exchange{workspace, masker}
	if err := os.WriteFile(e.path(stateFile), []byte(state+"\n"), 0o600); err != nil {
		e.Close()
		return exchange{}, fmt.Errorf("cannot write $%s: %w", stateFile, err)
	}
	return e, nil
}

func (e exchange) path(file string) string { return filepath.Join(e.Dir, file+".json") }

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
		graph.Spend(ctx, e.masker.Text(resource), amount)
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
	text, err := textfile.Read(e.path(file), actionspec.MaxOutputBytes)
	if err != nil {
		return nil, fmt.Errorf("$%s: %w", file, err)
	}
	d := decoder{file: "$" + file}
	var values map[string]V
	if root := d.parse(".json", text); root != nil && root.Kind != document.Null {
		values = mapOf(value).read(&d, root)
	}
	if d.found > 0 && e.masker.Finds(string(text)) {
		// A problem quotes the start of a value, and half a secret cannot be masked.
		return nil, fmt.Errorf("$%s is not a JSON object of the right form; it holds a secret, so it is not quoted", file)
	}
	return values, d.err()
}
