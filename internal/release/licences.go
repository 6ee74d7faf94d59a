package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceFile = regexp.MustCompile(`(?i)^(licen[sc]e|copying|notice)`)

// licences returns those of the modules that the command links, most of which must travel with a binary.
func licences(env []string) ([]byte, error) {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}"
	listed, err := goCommand(env, "list", "-deps", "-f", format, command)
	if err != nil {
		return nil, err
	}
	var all bytes.Buffer
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(listed))) {
		module, folder, _ := strings.Cut(strings.TrimSpace(line), "\t")
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		before := all.Len()
		for _, entry := range entries {
			if entry.IsDir() || !licenceFile.MatchString(entry.Name()) {
				continue
			}
			text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&all, "==== %s: %s ====\n\n%s\n", module, entry.Name(), text)
		}
		if all.Len() == before {
			fmt.Fprintf(&all, "==== %s ====\n\nThe module carries no licence file: see its repository.\n\n", module)
		}
	}
	return all.Bytes(), nil
}
