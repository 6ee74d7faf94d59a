package document

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// collectionSize is what a list or a map counts for beside its content. Even an empty one takes memory.
const collectionSize = 16

// yamlReader builds the tree of a YAML document. It converts each anchor once, and measures what the aliases stand
// for without expanding them.
type yamlReader struct {
	*parser
	anchors map[*yaml.Node]measured
	allowed int // bytes that aliases may still add
}

// measured is a node with the size and the depth that it has when its aliases are written out.
type measured struct {
	Node
	size, height int
}

func (p *parser) readYAML(text []byte) (Node, error) {
	root, err := onlyYAMLDocument(text)
	if err != nil || root == nil {
		return Node{Line: 1}, err
	}
	r := yamlReader{parser: p, anchors: map[*yaml.Node]measured{}, allowed: min(1<<20+50*len(text), MaxBytes)}
	m, err := r.value(root, 1)
	return m.Node, err
}

func (r *yamlReader) value(y *yaml.Node, depth int) (m measured, err error) {
	switch y.Kind {
	case yaml.AliasNode:
		return r.alias(y, depth)
	case yaml.ScalarNode:
		m.Node, err = scalar(y)
		m.size = len(y.Value) + 2
	default:
		m, err = r.collection(y, depth)
	}
	if y.Anchor != "" {
		r.anchors[y] = m
	}
	return m, err
}

func (r *yamlReader) alias(y *yaml.Node, depth int) (measured, error) {
	m, done := r.anchors[y.Alias]
	r.allowed -= m.size
	switch {
	case !done:
		return m, &Error{Line: y.Line, Message: fmt.Sprintf("alias *%s contains itself", y.Value)}
	case r.allowed < 0:
		return m, &Error{Line: y.Line, Message: "aliases expand to far more data than the file holds"}
	case depth+m.height-1 > MaxDepth:
		return m, tooDeep(y.Line)
	}
	return m, nil
}

func (r *yamlReader) collection(y *yaml.Node, depth int) (measured, error) {
	if depth > MaxDepth {
		return measured{}, tooDeep(y.Line)
	}
	m := measured{Node: Node{Kind: List, Line: int32(y.Line), Children: make([]Node, len(y.Content))}, size: collectionSize, height: 1}
	for i, content := range y.Content {
		child, err := r.value(content, depth+1)
		if err != nil {
			return m, err
		}
		m.Children[i], m.size, m.height = child.Node, m.size+child.size, max(m.height, child.height+1)
	}
	var err error
	if y.Kind == yaml.MappingNode {
		m.Kind = Map
		m.Children, err = r.pairs(y, m.Children)
	}
	y.Content = nil // the library's tree is several times the size of ours: let it go as we pass
	return m, err
}

// pairs checks a map's keys and applies its merge keys.
func (r *yamlReader) pairs(y *yaml.Node, children []Node) ([]Node, error) {
	var merged []Node
	own := children[:0]
	for i := 0; i < len(children); i += 2 {
		key, value := children[i], children[i+1]
		switch merge := y.Content[i].Tag == "!!merge"; {
		case key.Kind == List || key.Kind == Map:
			return nil, &Error{Line: int(key.Line), Message: "a key must be text; quote a value that starts with {{ or ["}
		case merge && value.Kind == List:
			merged = append(merged, value.Children...)
		case merge:
			merged = append(merged, value)
		default:
			key.Kind = String
			own = append(own, key, value)
		}
	}
	return merge(r.withoutDuplicates(own), merged)
}

// merge adds the pairs of each source whose key is still free.
func merge(pairs, sources []Node) ([]Node, error) {
	if len(sources) == 0 {
		return pairs, nil
	}
	taken := map[string]bool{}
	for i := 0; i < len(pairs); i += 2 {
		taken[pairs[i].Text] = true
	}
	for _, source := range sources {
		if source.Kind != Map {
			return nil, &Error{Line: int(source.Line), Message: "<< merges mappings, not " + source.String()}
		}
		for key, value := range source.Pairs() {
			if !taken[key.Text] {
				taken[key.Text] = true
				pairs = append(pairs, *key, *value)
			}
		}
	}
	return pairs, nil
}

func scalar(y *yaml.Node) (Node, error) {
	n := Node{Kind: String, Line: int32(y.Line), Text: y.Value}
	switch y.Tag {
	case "!!null":
		n.Kind = Null
	case "!!bool":
		n.Kind = Bool
	case "!!int", "!!float":
		if !zeroPadded(y.Value) {
			n.Kind = Number
		}
	case "!!str", "!!timestamp", "!!merge":
		return n, nil
	default:
		return n, &Error{Line: y.Line, Message: fmt.Sprintf("unknown tag %s; quote a value that starts with !", y.Tag)}
	}
	return n, nil
}

// zeroPadded reports digits such as 0755 or 02134. YAML's versions disagree on their value, so they stay text.
func zeroPadded(text string) bool {
	text = strings.TrimLeft(text, "+-")
	return len(text) > 1 && text[0] == '0' && strings.Trim(text, "0123456789_") == ""
}
