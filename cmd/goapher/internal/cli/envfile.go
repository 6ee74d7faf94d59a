package cli

import (
	"bytes"
	"fmt"
	"os"

	"github.com/joho/godotenv"

	"github.com/goapher/goapher/internal/text/textfile"
)

const maxEnvFile = 64 << 10

// loadEnvFile sets the variables of a file that are not set already. Its errors quote nothing, since the file holds secrets.
func loadEnvFile(path string) error {
	text, err := textfile.Read(path, maxEnvFile)
	if err == nil {
		text, err = textfile.Decode(text)
	}
	if err != nil {
		return fmt.Errorf("--env-file: %w", err)
	}
	variables, ok := parseEnv(text)
	if !ok {
		return fmt.Errorf("%s:%d: want NAME=value", path, firstBadLine(text))
	}
	for name, value := range variables {
		if _, set := os.LookupEnv(name); set {
			continue
		}
		if os.Setenv(name, value) != nil {
			return fmt.Errorf("%s: the value of %s holds a NUL character", path, name)
		}
	}
	return nil
}

func parseEnv(text []byte) (_ map[string]string, ok bool) {
	variables, err := godotenv.UnmarshalBytes(text)
	_, nameless := variables[""]
	return variables, err == nil && !nameless
}

// firstBadLine returns the number of the line after the last at which a variable ends. A quoted value may have several.
func firstBadLine(text []byte) int {
	var pending []byte
	bad, number := 1, 0
	for line := range bytes.Lines(text) {
		number, pending = number+1, append(pending, line...)
		if _, ok := parseEnv(pending); ok {
			bad, pending = number+1, nil
		}
	}
	return bad
}
