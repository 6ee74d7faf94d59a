// Package reply reads what a language model answered.
package reply

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// maxStarts bounds how many brackets are tried as the start of the JSON, each of which may cost a pass over the text.
const maxStarts = 32

// Text returns an answer without the thinking that some models put before it.
func Text(answer string) string {
	if trimmed := strings.TrimSpace(answer); strings.HasPrefix(trimmed, "<think>") {
		_, answer, _ = strings.Cut(trimmed, "</think>")
	}
	return strings.TrimSpace(answer)
}

// Unfenced returns the content of the answer's first Markdown code block, or the whole of an answer that has none.
func Unfenced(answer string) string {
	answer = Text(answer)
	_, block, fenced := strings.Cut(answer, "```")
	block, _, closed := strings.Cut(block, "```")
	if !fenced || !closed {
		return answer
	}
	if language, rest, ok := strings.Cut(block, "\n"); ok && !strings.ContainsAny(strings.TrimSpace(language), " {[") {
		block = rest
	}
	return strings.TrimSpace(block)
}

// JSON returns the JSON in an answer: all of it, its code block, or else the longest object or list in its prose.
// It never takes a part of a value that is broken or cut off.
func JSON(answer string) (json.RawMessage, error) {
	for _, whole := range []string{Text(answer), Unfenced(answer)} {
		if json.Valid([]byte(whole)) {
			return json.RawMessage(whole), nil
		}
	}
	var longest json.RawMessage
	problem, broken := errors.New("the answer holds no JSON"), 0
	rest := []byte(Text(answer))
	for range maxStarts {
		start := bytes.IndexAny(rest, "{[")
		if start < 0 {
			break
		}
		rest = rest[start:]
		var value json.RawMessage
		err := json.NewDecoder(bytes.NewReader(rest)).Decode(&value)
		length := len(value)
		if err != nil {
			length = len(rest)
			if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
				length = max(int(syntax.Offset)-1, 1)
			}
			// A bracket in prose fails at once. What gets as far as a key or a string was meant as JSON.
			if bytes.ContainsRune(rest[:length], '"') {
				problem, broken = fmt.Errorf("the answer is not valid JSON: %w", err), len(rest)
				break
			}
		}
		if len(value) > len(longest) {
			longest = value
		}
		rest = rest[length:]
	}
	if len(longest) <= broken {
		return nil, problem
	}
	return longest, nil
}
