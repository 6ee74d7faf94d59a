package document

import (
	"encoding/json"
	"errors"
	"iter"
	"math"
	"strconv"
	"strings"
)

// Kind is the type of a node.
type Kind uint8

// The kinds of node are those of JSON.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Map
)

// A Node is one value of a document. Nodes are read-only: an alias shares its children with its anchor.
type Node struct {
	Kind Kind
	Line int32
	// Text is a scalar as it was written, without quotes and escapes.
	Text string
	// Children are a list's items, or a map's keys and values in turn.
	Children []Node
}

// Pairs yields the keys and values of a map, in the order of the file.
func (n *Node) Pairs() iter.Seq2[*Node, *Node] {
	return func(yield func(key, value *Node) bool) {
		for i := 0; n.Kind == Map && i < len(n.Children); i += 2 {
			if !yield(&n.Children[i], &n.Children[i+1]) {
				return
			}
		}
	}
}

// Value returns the node as plain data: nil, bool, string, int, float64, []any or map[string]any.
// An integer that does not fit an int keeps its digits, as a [json.Number].
func (n *Node) Value() any {
	switch n.Kind {
	case Bool:
		return strings.EqualFold(n.Text, "true")
	case Number:
		return number(n.Text)
	case String:
		return n.Text
	case List:
		items := make([]any, len(n.Children))
		for i := range n.Children {
			items[i] = n.Children[i].Value()
		}
		return items
	case Map:
		fields := make(map[string]any, len(n.Children)/2)
		for key, value := range n.Pairs() {
			fields[key.Text] = value.Value()
		}
		return fields
	}
	return nil
}

// Float returns the value of a number.
func (n *Node) Float() float64 {
	if i, ok := number(n.Text).(int); ok {
		return float64(i)
	}
	return float(n.Text)
}

// String describes the node for an error message.
func (n *Node) String() string {
	const longest = 40
	text := n.Text
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	switch n.Kind {
	case Null:
		return "nothing"
	case String:
		return "the text " + strconv.Quote(text)
	case List:
		return "a list"
	case Map:
		return "a mapping"
	}
	return text
}

func number(text string) any {
	i, err := strconv.ParseInt(text, 0, 0)
	switch {
	case err == nil:
		return int(i)
	case errors.Is(err, strconv.ErrRange) && !strings.ContainsAny(text, ".eE") && json.Valid([]byte(text)):
		return json.Number(text)
	}
	return float(text)
}

func float(text string) float64 {
	text = strings.ReplaceAll(strings.ToLower(text), "_", "")
	text = strings.Replace(text, ".inf", "inf", 1)
	f, err := strconv.ParseFloat(text, 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return math.NaN()
	}
	return f
}
