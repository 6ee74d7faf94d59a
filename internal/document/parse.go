package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/goapher/goapher/internal/textfile"
)

const (
	// MaxBytes is the size of the largest document.
	MaxBytes = 64 << 20
	// MaxDepth is the deepest nesting of lists and maps.
	MaxDepth = 64
	// maxSeparators bounds the memory of the tree, which a file of tiny values could take to gigabytes.
	maxSeparators = 10_000_000
)

// A Problem is one fault in a document.
type Problem struct {
	Line    int // 0 if it concerns the whole document
	Message string
}

func (p *Problem) Error() string {
	if p.Line == 0 {
		return p.Message
	}
	return fmt.Sprintf("line %d: %s", p.Line, p.Message)
}

// Parse reads a document in any encoding that [textfile.Decode] knows. It is JSON if its name ends in ".json" or its
// text is valid JSON, and YAML otherwise.
//
// The root is nil after a problem that ends the reading. Duplicate keys do not: the first one is kept.
func Parse(name string, data []byte) (*Node, []Problem) {
	var p parser
	root, err := p.parse(name, data)
	if err == nil {
		return &root, p.problems
	}
	problem := &Problem{Message: err.Error()}
	if bad, ok := errors.AsType[*textfile.EncodingError](err); ok {
		problem.Line = bad.Line
	}
	errors.As(err, &problem)
	return nil, append(p.problems, *problem)
}

// parser holds what the readers of both formats share.
type parser struct {
	problems []Problem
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
	case separators(text) > maxSeparators:
		return Node{}, fmt.Errorf("more than %d values: keep bulk data in files of its own", maxSeparators)
	case json.Valid(text):
		return p.readJSON(text)
	case strings.EqualFold(filepath.Ext(name), ".json"):
		return Node{}, jsonSyntaxProblem(text)
	}
	return p.readYAML(text)
}

// separators estimates the number of values without parsing.
func separators(text []byte) int {
	n := 0
	for _, mark := range []string{",", ":", "[", "- ", "-\n", "? ", "?\n"} {
		n += bytes.Count(text, []byte(mark))
	}
	return n
}

// withoutDuplicates reports and drops the pairs whose key came before.
func (p *parser) withoutDuplicates(pairs []Node) []Node {
	lines := make(map[string]int32, len(pairs)/2)
	kept := pairs[:0]
	for i := 0; i < len(pairs); i += 2 {
		key := pairs[i]
		if first, seen := lines[key.Text]; seen {
			message := fmt.Sprintf("duplicate key %q (first on line %d)", key.Text, first)
			p.problems = append(p.problems, Problem{Line: int(key.Line), Message: message})
			continue
		}
		lines[key.Text] = key.Line
		kept = append(kept, key, pairs[i+1])
	}
	return kept
}

func tooDeep(line int) error {
	return &Problem{Line: line, Message: fmt.Sprintf("nested more than %d levels deep", MaxDepth)}
}
