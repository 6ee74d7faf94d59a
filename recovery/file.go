package recovery

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/goapher/goapher/internal/text/document"
	"github.com/goapher/goapher/internal/text/suggest"
	"github.com/goapher/goapher/internal/text/textfile"
)

// maxProblems bounds the errors that are reported for one file.
const maxProblems = 20

// LoadPatterns reads a JSON file of patterns, or every such file below a folder, in the order of their names. A file
// holds a list of patterns, one pattern, or an object with the list under "patterns", in at most 64 MiB.
func LoadPatterns(path string) ([]Pattern, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return loadFile(path)
	}
	var all []Pattern
	var errs []error
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch hidden := name != "." && strings.HasPrefix(filepath.Base(name), "."); {
		case err != nil:
			return fmt.Errorf("%s: %w", path, err)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir() && entry.Name() != indexFile && strings.EqualFold(filepath.Ext(name), ".json"):
			patterns, err := loadFile(filepath.Join(path, name))
			all, errs = append(all, patterns...), append(errs, err)
		}
		return nil
	})
	if err == nil && len(errs) == 0 {
		err = fmt.Errorf("%s holds no .json file", path)
	}
	return all, errors.Join(append(errs, err)...)
}

func loadFile(path string) ([]Pattern, error) {
	text, err := textfile.Read(path, document.MaxBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return parsePatterns(path, text)
}

func parsePatterns(path string, text []byte) (patterns []Pattern, _ error) {
	root, problems := document.Parse(path, text)
	for _, item := range itemsOf(root) {
		pattern, problem := decodePattern(&item)
		if problem != nil {
			problems = append(problems, *problem)
		}
		patterns = append(patterns, pattern)
	}
	var errs []error
	for _, p := range problems[:min(len(problems), maxProblems)] {
		errs = append(errs, fmt.Errorf("%s:%d: %s", path, max(p.Line, 1), p.Message))
	}
	if errs != nil {
		return nil, errors.Join(errs...)
	}
	return patterns, nil
}

func itemsOf(root *document.Node) []document.Node {
	switch {
	case root == nil:
		return nil
	case root.Kind == document.List:
		return root.Children
	case root.Kind == document.Map:
		for key, value := range root.Pairs() {
			if strings.EqualFold(key.Text, "patterns") && value.Kind == document.List {
				return value.Children
			}
		}
	}
	return []document.Node{*root}
}

func decodePattern(item *document.Node) (p Pattern, _ *document.Error) {
	if item.Kind != document.Map {
		return p, &document.Error{Line: int(item.Line), Message: fmt.Sprintf("want a pattern, which is an object, not %v", item)}
	}
	for key, value := range item.Pairs() {
		if err := p.set(key.Text, value); err != nil {
			return p, &document.Error{Line: int(key.Line), Message: err.Error()}
		}
	}
	if _, err := newRule(p); err != nil {
		return p, &document.Error{Line: int(item.Line), Message: err.Error()}
	}
	return p, nil
}

func (p *Pattern) set(key string, value *document.Node) error {
	want := func(kind document.Kind, what string) error {
		if value.Kind != kind && value.Kind != document.Null {
			return fmt.Errorf("%s: want %s, not %v", key, what, value)
		}
		return nil
	}
	text, _ := value.Value().(string)
	switch strings.Join(words(key), "_") {
	case "id":
		p.ID = text
	case "error_message":
		p.Message = text
	case "pattern":
		p.Regexp = text
	case "recovery_prompt":
		p.Advice = text
	case "error_type":
		p.setCategory(text)
	case "permanent":
		p.Permanent = value.Value() == true
		return want(document.Bool, "true or false")
	case "success_rate":
		if value.Kind == document.Number {
			p.SuccessRate = new(value.Float())
		}
		return want(document.Number, "a fraction from 0 to 1")
	case "tags":
		for _, tag := range value.Children {
			if tag.Kind != document.String {
				return fmt.Errorf("tags: want text, not %v", &tag)
			}
			p.Tags = append(p.Tags, tag.Text)
		}
		return want(document.List, "a list")
	default:
		keys := []string{"id", "error_type", "error_message", "pattern", "permanent", "recovery_prompt", "success_rate", "tags"}
		if guess, ok := suggest.Match(key, keys); ok {
			return fmt.Errorf("unknown key %q (did you mean %q?)", key, guess)
		}
		return fmt.Errorf("unknown key %q: want one of %s", key, strings.Join(keys, ", "))
	}
	return want(document.String, "text")
}

// setCategory leaves a name that it does not know for newRule to refuse.
func (p *Pattern) setCategory(name string) {
	var known bool
	if p.Category, known = ParseCategory(name); !known {
		p.Category = Category(name)
	}
}
