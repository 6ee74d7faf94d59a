package domain

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/goapher/goapher/internal/text/document"
	"github.com/goapher/goapher/internal/text/redact"
)

// shared is the keys of a file that bear on all of its actions.
type shared struct {
	shell   []string // nil for the system's
	secrets secretNames
}

// sharedKeys are read into the decoder, and early, so that each action finds them there.
func sharedKeys[T any]() []key[T] {
	rows := []key[shared]{
		field("shell", "The program that runs a line, with the arguments before the line, such as [bash, -euo, pipefail, -c].",
			convert(listOf(text()), checkShell), func(s *shared, args []string) { s.shell = args }),
		field("secrets", "Environment variables whose values are masked in all that is stored or shown.",
			listOf(convert(text(), checkVariableName)), func(s *shared, names []string) { s.secrets = names }),
	}
	lifted := make([]key[T], len(rows))
	for i, row := range rows {
		lifted[i] = early(key[T]{name: row.name, doc: row.doc, schema: row.schema,
			read: func(d *decoder, n *document.Node, _ *T) {
				row.read(d, n, &d.shared)
				d.shared.secrets = d.secrets()
			}})
	}
	return lifted
}

func checkShell(args []string) ([]string, error) {
	switch {
	case len(args) == 0 || strings.TrimSpace(args[0]) == "":
		return nil, errors.New("want a program and its arguments, such as [bash, -euo, pipefail, -c]")
	case slices.ContainsFunc(args, func(arg string) bool { return strings.ContainsRune(arg, 0) }):
		return nil, errors.New("a command cannot hold a NUL character")
	case isShell(args[0]) && !slices.ContainsFunc(args[1:], takesTheLine):
		return nil, fmt.Errorf("%s would take each line for the name of a file: end the list with -c", args[0])
	}
	return args, nil
}

func isShell(program string) bool {
	return slices.Contains([]string{"sh", "bash", "dash", "ksh", "zsh"}, path.Base(program))
}

// takesTheLine reports an argument of a shell that is -c, or the path of a script that will get the line.
func takesTheLine(arg string) bool { return isShortOption(arg, 'c') || strings.ContainsAny(arg, "./") }

// isShortOption reports an argument such as -euc that holds the letter.
func isShortOption(arg string, letter rune) bool {
	return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.ContainsRune(arg, letter)
}

// checkVariableName does not quote what it refuses, which may be the secret itself.
func checkVariableName(name string) (string, error) {
	if name == "" || strings.ContainsAny(name, "$={} \t\r\n\x00") {
		return "", errors.New("want the bare name of an environment variable, such as API_TOKEN")
	}
	return name, nil
}

// forKind returns the options that a [Kind] gets.
func (s shared) forKind(opts Options) Options {
	if opts.Output != nil && len(s.secrets) > 0 {
		opts.Output = redact.LazyWriter(opts.Output, s.secrets.masker)
	}
	return opts
}
