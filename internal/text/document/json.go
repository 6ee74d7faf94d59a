package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/goapher/goapher/internal/text/textfile"
)

// jsonReader builds the tree of a text that is known to be valid JSON.
type jsonReader struct {
	*parser
	text    []byte
	tokens  *json.Decoder
	offset  int64 // how far lines have been counted
	line    int
	pending []Node // the children of every open list and map, so that each is allocated once, at its size
}

func (p *parser) readJSON(text []byte) (Node, error) {
	r := jsonReader{parser: p, text: text, tokens: json.NewDecoder(bytes.NewReader(text)), line: 1}
	r.tokens.UseNumber()
	return r.value(1)
}

func (r *jsonReader) value(depth int) (Node, error) {
	token, err := r.tokens.Token()
	if err != nil {
		return Node{}, err
	}
	end := r.tokens.InputOffset()
	r.line += bytes.Count(r.text[r.offset:end], []byte("\n"))
	r.offset = end

	n := Node{Line: int32(r.line)}
	switch token := token.(type) {
	case nil:
		n.Text = "null"
	case bool:
		n.Kind, n.Text = Bool, strconv.FormatBool(token)
	case json.Number:
		n.Kind, n.Text = Number, token.String()
	case string:
		n.Kind, n.Text = String, token
	case json.Delim:
		if n.Children, err = r.children(depth); err != nil {
			return Node{}, err
		}
		n.Kind = List
		if token == '{' {
			n.Kind, n.Children = Map, r.withoutDuplicates(n.Children)
		}
	}
	return n, nil
}

func (r *jsonReader) children(depth int) ([]Node, error) {
	if depth > MaxDepth {
		return nil, tooDeep(r.line)
	}
	start := len(r.pending)
	for r.tokens.More() {
		child, err := r.value(depth + 1)
		if err != nil {
			return nil, err
		}
		r.pending = append(r.pending, child)
	}
	children := slices.Clone(r.pending[start:])
	r.pending = r.pending[:start]
	_, err := r.tokens.Token() // the closing bracket
	return children, err
}

// jsonSyntaxProblem says where and why text is not JSON.
func jsonSyntaxProblem(text []byte) error {
	err := json.Unmarshal(text, new(json.RawMessage))
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return err
	}
	at := max(int(syntax.Offset)-1, 0)
	line, message := textfile.LineAt(text, at), "not valid JSON: "+syntax.Error()
	switch {
	case strings.Contains(message, "exceeded max depth"):
		return tooDeep(line)
	case text[at] == '/' || text[at] == '#':
		message += " (JSON has no comments; YAML has)"
	case text[at] == 'N' || text[at] == 'I':
		message += " (JSON has no NaN, None or Infinity)"
	case bytes.HasPrefix(text[at:], []byte("\u00a0")):
		message = "not valid JSON: a no-break space (U+00A0) stands for a plain one"
	case strings.ContainsRune("]}", rune(text[at])) && bytes.HasSuffix(bytes.TrimSpace(text[:at]), []byte(",")):
		message += " (remove the comma before it)"
	}
	return &Error{Line: line, Message: message}
}
