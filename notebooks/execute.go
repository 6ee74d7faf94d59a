package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// gonbui stands in for GoNB's package of that name. It sets a picture off from the text around it with two NULs.
const gonbui = `package gonbui

import "fmt"

func DisplaySVG(svg string) { fmt.Print("\x00", svg, "\x00") }
`

// execute runs each code cell in a process of its own, and replaces its outputs. The cells are built outside the
// checkout, so they reach only what a user can, and into one program, since linking takes longer than all the rest.
func execute(ctx context.Context, folder string, books []*notebook) error {
	work, err := os.MkdirTemp("", "notebooks")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	checkout, err := filepath.Abs(filepath.Join(folder, ".."))
	if err != nil {
		return err
	}
	files, err := module(books)
	if err != nil {
		return err
	}
	for name, content := range files {
		path := filepath.Join(work, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			return err
		}
	}
	program := filepath.Join(work, "cells.exe")
	for _, args := range [][]string{{"work", "init", ".", "gonb", checkout}, {"build", "-o", program, "."}} {
		if _, err := run(ctx, work, "go", args...); err != nil {
			return err
		}
	}

	for b, book := range books {
		for n, c := range book.codeCells() {
			printed, err := run(ctx, work, program, packageOf(b, n))
			if err != nil {
				return fmt.Errorf("%s: %w", book.place(n), err)
			}
			c.Count, c.Outputs = n+1, outputsOf(printed)
		}
	}
	return nil
}

func (n *notebook) codeCells() (cells []*cell) {
	for i := range n.Cells {
		if n.Cells[i].Type == "code" {
			cells = append(cells, &n.Cells[i])
		}
	}
	return cells
}

func (n *notebook) place(cell int) string {
	return fmt.Sprintf("%s[%d]", filepath.Base(n.path), cell+1)
}

func packageOf(book, cell int) string { return fmt.Sprintf("book%dcell%d", book, cell) }

// module returns the files of a program that runs the cell which its argument names.
func module(books []*notebook) (map[string]string, error) {
	files := map[string]string{
		"go.mod":                "module cells\n\ngo 1.26.0\n",
		"gonb/go.mod":           "module github.com/janpfeifer/gonb\n",
		"gonb/gonbui/gonbui.go": gonbui,
	}
	var imports, entries string
	for b, book := range books {
		k := kernel{imports: map[string]string{}}
		for n, c := range book.codeCells() {
			code, err := k.translate(book.place(n), c.Source)
			if err != nil {
				return nil, err
			}
			name := packageOf(b, n)
			files[name+"/cell.go"] = code
			imports += fmt.Sprintf("import %s \"cells/%[1]s\"\n", name)
			entries += fmt.Sprintf("%q: %[1]s.Main,\n", name)
		}
	}
	files["main.go"] = "package main\nimport \"os\"\n" + imports + "func main() {\nmap[string]func(){\n" + entries + "}[os.Args[1]]()\n}\n"
	return files, nil
}

func run(ctx context.Context, dir, program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stderr, cmd.Env = dir, &stderr, append(os.Environ(), "GOWORK="+filepath.Join(dir, "go.work"), "GOFLAGS=")
	stdout, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%w\n%s", err, &stderr)
	}
	return string(stdout), nil
}

func outputsOf(printed string) []output {
	outputs := []output{}
	for i, part := range strings.Split(printed, "\x00") {
		if i%2 == 1 {
			outputs = append(outputs, output{Type: "display_data", Data: map[string]text{"image/svg+xml": {part}}, Metadata: json.RawMessage("{}")})
		} else if part != "" {
			outputs = append(outputs, output{Type: "stream", Name: "stdout", Text: textOf(part)})
		}
	}
	return outputs
}
