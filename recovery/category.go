package recovery

import (
	"strings"
	"unicode"
)

// Category is the kind of an error.
type Category string

// The categories.
const (
	BashError    Category = "bash_error"    // a shell, git, or a command that was used wrongly
	EditError    Category = "edit_error"    // a patch, a replacement or a merge
	ReadError    Category = "read_error"    // a file, table or resource that cannot be found, read or decoded
	WriteError   Category = "write_error"   // one that cannot be written
	TestError    Category = "test_error"    // a test that failed, or was not found
	NetworkError Category = "network_error" // a connection, or the answer of a service or a model provider
	ImportError  Category = "import_error"  // a module, package or library
	TypeError    Category = "type_error"    // code or values that do not compile, parse or fit
	Unknown      Category = "unknown"
)

// Categories returns every category, in the order above.
func Categories() []Category {
	return []Category{BashError, EditError, ReadError, WriteError, TestError, NetworkError, ImportError, TypeError, Unknown}
}

// ParseCategory reads the name of a category in any letter case, with or without its "_error".
func ParseCategory(name string) (Category, bool) {
	bare := func(s string) string { return strings.TrimSuffix(strings.Join(words(s), ""), "error") }
	for _, category := range Categories() {
		if bare(string(category)) == bare(name) {
			return category, true
		}
	}
	return "", false
}

// generalAdvice is for an error that nothing matched.
func (c Category) generalAdvice() string {
	const otherwise = "Read the error for the name or value that it objects to, and change that before trying again. " +
		"If it names none, try once more, and then take another route."
	switch c {
	case BashError:
		return "Run the failing part of the command alone, and check its arguments against its --help. " + otherwise
	case EditError:
		return "Read the file again, and base the edit on what it holds now. " + otherwise
	case ReadError:
		return "List what exists there, and check the name and the format. " + otherwise
	case WriteError:
		return "Check that the target exists, is writable and accepts this value. " + otherwise
	case TestError:
		return "Run the first failing test alone, with verbose output. " + otherwise
	case NetworkError:
		return "Check the address, the credentials and the request's parameters. " + otherwise
	}
	return otherwise
}

// words splits text into lower-case runs of letters, and also where camelCase begins a word.
func words(text string) []string {
	var found []string
	start, previous := -1, ' '
	for i, r := range text + " " {
		if start >= 0 && (!unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous)) {
			found, start = append(found, strings.ToLower(text[start:i])), -1
		}
		if start < 0 && unicode.IsLetter(r) {
			start = i
		}
		previous = r
	}
	return found
}
