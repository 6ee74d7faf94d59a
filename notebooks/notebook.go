package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A notebook is a file in nbformat 4. Its fields are in the order in which Jupyter writes them.
type notebook struct {
	Cells    []cell          `json:"cells"`
	Metadata json.RawMessage `json:"metadata"`
	Major    int             `json:"nbformat"`
	Minor    int             `json:"nbformat_minor"`

	path string
}

type cell struct {
	Attachments json.RawMessage `json:"attachments,omitempty"`
	Type        string          `json:"cell_type"`
	Count       int             `json:"execution_count,omitempty"`
	ID          string          `json:"id"`
	Metadata    json.RawMessage `json:"metadata"`
	Outputs     []output        `json:"outputs,omitzero"`
	Source      text            `json:"source"`
}

type output struct {
	Data     map[string]text `json:"data,omitempty"`
	Metadata json.RawMessage `json:"metadata,omitempty"`
	Name     string          `json:"name,omitempty"`
	Type     string          `json:"output_type"`
	Text     text            `json:"text,omitempty"`
}

// text is written as a list of lines, and may be read as one string too.
type text []string

func textOf(s string) text { return slices.Collect(strings.Lines(s)) }

func (t *text) UnmarshalJSON(data []byte) error {
	var whole string
	if json.Unmarshal(data, &whole) == nil {
		*t = textOf(whole)
		return nil
	}
	return json.Unmarshal(data, (*[]string)(t))
}

func readAll(folder string) ([]*notebook, error) {
	paths, _ := filepath.Glob(filepath.Join(folder, "*.ipynb")) // the pattern is well formed
	if len(paths) == 0 {
		return nil, fmt.Errorf("there are no notebooks in %s: run this from the root of the checkout", folder)
	}
	var books []*notebook
	for _, path := range paths {
		book := &notebook{path: path}
		data, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(data, book)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		books = append(books, book)
	}
	return books, nil
}

func (n *notebook) write() error {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	if err := encoder.Encode(n); err != nil {
		return err
	}
	return os.WriteFile(n.path, b.Bytes(), 0o666)
}
