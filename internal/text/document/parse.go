package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/goapher/goapher/internal/text/textfile"
)

const (
	// MaxBytes is the size of the largest document.
	MaxBytes = 64 << 20
	// MaxDepth is the deepest nesting of lists and maps.
	MaxDepth = 64
	// These bound the memory of a file of tiny values. The YAML library's tree is several times the size of ours.
	maxJSONEntries = 10_000_000
	maxYAMLEntries = 5_000_000
)

// An Error is one fault in a document.
type Error struct {
	Line    int // 0 if it concerns the whole document
	Message string
}

func (p *Error) Error() string {
	if p.Line == 0 {
		return p.Message
	}
	return fmt.Sprintf("line %d: %s", p.Line, p.Message)
}

// Parse reads a document in any encoding that [textfile.Decode] knows. It is JSON if its name ends in ".json" or its
// text is valid JSON, and YAML otherwise.
//
// The root is nil after a problem that ends the reading. Duplicate keys do not: the first one is kept.
func Parse(name string, data []byte) (*Node, []Error) {
	var p parser
	root, err := p.parse(name, data)
	if err == nil {
		return &root, p.problems
	}
	problem := &Error{Message: err.Error()}
	if bad, ok := errors.AsType[*textfile.EncodingError](err); ok {
		problem.Line = bad.Line
	}
	errors.As(err, &problem)
	return nil, append(p.problems, *problem)
}

// parser holds what the readers of both formats share.
type parser struct {
	problems []Error
}

func (p *parser) parse(name string, data []byte) (Node, error) {
	if len(data) > MaxBytes {
		return Node{}, &textfile.SizeError{Limit: MaxBytes}
	}
	text, err := textfile.Decode(data)
	switch {
	case err != nil:
		return Node{}, err
	case len(bytes.TrimSpace(text)) == 0:
		return Node{Line: 1}, nil
	case bytes.HasPrefix(bytes.TrimSpace(text), []byte("```")):
		return Node{}, &Error{Line: textfile.LineAt(text, bytes.IndexByte(text, '`')), Message: "remove the Markdown fence (```) around the text"}
	}
	isJSON, size := json.Valid(text), entries(text)
	switch {
	case isJSON && size > maxJSONEntries:
		return Node{}, tooMany(maxJSONEntries)
	case isJSON:
		return p.readJSON(text)
	case strings.EqualFold(filepath.Ext(name), ".json"):
		return Node{}, jsonSyntaxProblem(text)
	case size > maxYAMLEntries:
		return Node{}, tooMany(maxYAMLEntries)
	}
	return p.readYAML(text)
}

// entries estimates the number of list items or map keys, whichever is greater, without parsing.
func entries(text []byte) int {
	count := func(marks ...string) (n int) {
		for _, mark := range marks {
			n += bytes.Count(text, []byte(mark))
		}
		return n
	}
	return max(count(",", "[", "- ", "-\n"), count(":", "? ", "?\n"))
}

// withoutDuplicates reports and drops the pairs whose key came before.
func (p *parser) withoutDuplicates(pairs []Node) []Node {
	lines := make(map[string]int32, len(pairs)/2)
	kept := pairs[:0]
	for i := 0; i < len(pairs); i += 2 {
		key := pairs[i]
		if first, seen := lines[key.Text]; seen {
			message := fmt.Sprintf("duplicate key %q (first on line %d)", key.Text, first)
			p.problems = append(p.problems, Error{Line: int(key.Line), Message: message})
			continue
		}
		lines[key.Text] = key.Line
		kept = append(kept, key, pairs[i+1])
	}
	return kept
}

func tooDeep(line int) error {
	return &Error{Line: line, Message: fmt.Sprintf("nested more than %d levels deep", MaxDepth)}
}

func tooMany(limit int) error {
	return fmt.Errorf("more than %d values: keep bulk data in files of its own", limit)
}
