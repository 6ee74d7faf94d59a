package suggest

import "fmt"

// Unknown returns the error for a name that is none of the known ones, with the closest of them if there is one.
func Unknown(what, name string, known []string) error {
	if near, ok := Match(name, known); ok {
		return fmt.Errorf("there is no %s %q (did you mean %q?)", what, name, near)
	}
	return fmt.Errorf("there is no %s %q", what, name)
}
