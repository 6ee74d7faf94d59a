package document

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/goapher/goapher/internal/text/textfile"
)

// onlyYAMLDocument returns the root of the one document in text that is not empty, or nil if there is none.
func onlyYAMLDocument(text []byte) (*yaml.Node, error) {
	var root *yaml.Node
	for documents := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var next yaml.Node
		switch err := documents.Decode(&next); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, yamlSyntaxProblem(text, err)
		case len(next.Content) == 0 || next.Content[0].Tag == "!!null":
			continue
		case root != nil:
			return nil, &Error{Line: next.Line, Message: "a second YAML document starts here; a file holds one"}
		default:
			root = next.Content[0]
		}
	}
}

// yamlSyntaxProblem takes the line out of the library's message, and adds the way out of the common slips.
func yamlSyntaxProblem(text []byte, err error) error {
	line, message := 0, strings.TrimPrefix(err.Error(), "yaml: ")
	if rest, ok := strings.CutPrefix(message, "line "); ok {
		digits, rest, _ := strings.Cut(rest, ": ")
		line, _ = strconv.Atoi(digits)
		message = rest
	}
	switch pasted := noBreakSpace(text); {
	case strings.Contains(message, "exceeded max depth"):
		return tooDeep(line)
	case pasted != nil:
		return pasted
	case strings.HasPrefix(message, "did not find expected ',' or"):
		line++ // the library counts from 0 in the errors of its parser, unlike those of its scanner
		message += " (close the bracket, and quote values that hold { } [ ] or ,)"
	case strings.HasPrefix(message, "did not find expected key"), strings.HasPrefix(message, "did not find expected '-'"):
		line++
		message += " in the block that starts here (check its indentation and quotes)"
	case strings.Contains(message, "mapping values are not allowed"):
		message += ` (check the indentation, and quote values that hold ": ")`
	case strings.Contains(message, "cannot start any token") && bytes.Contains(text, []byte("\t")):
		message += " (YAML is indented with spaces, not tabs)"
	}
	return &Error{Line: line, Message: "not valid YAML: " + message}
}

// noBreakSpace finds the invisible character that text copied from a web page has where YAML needs a space.
func noBreakSpace(text []byte) *Error {
	for _, slip := range []string{":\u00a0", "-\u00a0", "\n\u00a0"} {
		if at := bytes.Index(text, []byte(slip)); at >= 0 {
			return &Error{Line: textfile.LineAt(text, at+1), Message: "not valid YAML: a no-break space (U+00A0) stands for a plain one"}
		}
	}
	return nil
}
