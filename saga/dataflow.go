package saga

import (
	"strings"
	"unicode"
)

// dataflow infers dependencies. It knows, for each identifying value, the step whose result last introduced it.
// A value identifies if its key names an id, or if it is a word with letters and digits, as codes are.
type dataflow map[string]int

// shortID is the length below which an id, such as 1, could as well be a quantity.
const shortID = 4

func (f dataflow) add(step Step) {
	if step.Result == nil {
		return
	}
	for _, field := range freshFields(step) {
		if isID(field.name) {
			f[field.text] = step.ID
		}
		for word := range strings.FieldsFuncSeq(field.text, isSeparator) {
			if isCode(word) {
				f[word] = step.ID
			}
		}
	}
}

// sources returns the steps that gave the parameters their values, or words in them.
func (f dataflow) sources(params map[string]any) []int {
	var ids []int
	note := func(text string) {
		if id, known := f[text]; known {
			ids = append(ids, id)
		}
	}
	for _, field := range fieldsOf(params) {
		if isID(field.name) || len(field.text) >= shortID {
			note(field.text)
		}
		for word := range strings.FieldsFuncSeq(field.text, isSeparator) {
			if len(word) >= shortID {
				note(word)
			}
		}
	}
	return ids
}

// freshFields returns the fields of a step's result that do not merely repeat one of its parameters.
// A short value repeats a parameter only under the same name.
func freshFields(step Step) []field {
	given := map[[2]string]bool{}
	identity := func(f field) [2]string {
		if len(f.text) < shortID {
			return [2]string{f.text, f.name}
		}
		return [2]string{f.text}
	}
	for _, f := range fieldsOf(step.Params) {
		given[identity(f)] = true
	}
	var fresh []field
	for _, f := range fieldsOf(step.Result) {
		if !given[identity(f)] {
			fresh = append(fresh, f)
		}
	}
	return fresh
}

func isSeparator(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
}

func isCode(word string) bool {
	return len(word) >= shortID && strings.ContainsFunc(word, unicode.IsLetter) && strings.ContainsFunc(word, unicode.IsDigit)
}
